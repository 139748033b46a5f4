tarn_add_plugin(scatter scatter.c lattice.c)

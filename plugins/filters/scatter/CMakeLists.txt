tarn_add_plugin(scatter scatter.c sow.c lattice.c)

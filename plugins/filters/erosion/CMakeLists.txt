tarn_add_plugin(erosion erosion.c level.c erosion.kernel)

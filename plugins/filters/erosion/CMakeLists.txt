tarn_add_plugin(erosion erosion.c level.c tuning.c ends.kernel steps.kernel)

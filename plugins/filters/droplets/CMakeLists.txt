tarn_add_plugin(droplets droplets.c rain.c)

tarn_add_plugin(texture texture.c)
target_link_libraries(texture PRIVATE tarn_raster)

tarn_add_plugin(heightmap heightmap.c)
target_link_libraries(heightmap PRIVATE tarn_raster)

if(TARGET tarn_gdal)
  tarn_add_plugin(dem dem.c dem_file.c dem_layout.c dem_tiles.c ascii_check.c mercator.c)
  target_link_libraries(dem PRIVATE tarn_gdal tarn_grid)
endif()

if(TARGET tarn_gdal)
  tarn_add_plugin(gis gis.c)
  target_link_libraries(gis PRIVATE tarn_gdal tarn_raster)
endif()

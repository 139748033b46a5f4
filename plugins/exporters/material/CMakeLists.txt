if(TARN_GL)
  tarn_add_plugin(material material.c)
  target_link_libraries(material PRIVATE tarn_foliage tarn_png Tarn::gl)
endif()

tarn_add_plugin(map map.c)
target_link_libraries(map PRIVATE Tarn::gl)

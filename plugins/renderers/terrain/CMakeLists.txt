tarn_add_plugin(terrain terrain.c)
target_link_libraries(terrain PRIVATE Tarn::gl)

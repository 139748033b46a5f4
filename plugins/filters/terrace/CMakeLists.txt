tarn_add_plugin(terrace terrace.c terrace.kernel)
target_link_libraries(terrace PRIVATE tarn_shaping)

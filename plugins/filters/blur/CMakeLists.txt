tarn_add_plugin(blur blur.c blur.kernel)
target_link_libraries(blur PRIVATE tarn_shaping)

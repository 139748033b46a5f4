tarn_add_plugin(value value.c value.kernel)
target_link_libraries(value PRIVATE tarn_fractal)

tarn_add_plugin(simplex simplex.c simplex.kernel)
target_link_libraries(simplex PRIVATE tarn_fractal)

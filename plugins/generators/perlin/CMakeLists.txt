tarn_add_plugin(perlin perlin.c perlin.kernel)
target_link_libraries(perlin PRIVATE tarn_fractal)

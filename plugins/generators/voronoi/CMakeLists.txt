tarn_add_plugin(voronoi voronoi.c voronoi.kernel)
target_link_libraries(voronoi PRIVATE tarn_fractal)

add_library(tarn_fractal STATIC fractal.c)
tarn_add_kernels(tarn_fractal differences.kernel)
target_include_directories(tarn_fractal PUBLIC ..)
target_link_libraries(tarn_fractal PUBLIC Tarn::sdk PRIVATE tarn_places)

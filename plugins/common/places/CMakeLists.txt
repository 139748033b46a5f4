add_library(tarn_places STATIC places.c)
tarn_add_kernels(tarn_places places.kernel)
target_include_directories(tarn_places PUBLIC ..)
target_link_libraries(tarn_places PUBLIC Tarn::sdk)

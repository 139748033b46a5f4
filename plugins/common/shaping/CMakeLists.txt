add_library(tarn_shaping STATIC inflate.c lattice.c sites.c survey.c)
target_include_directories(tarn_shaping PUBLIC .)
target_link_libraries(tarn_shaping PUBLIC Tarn::sdk)
tarn_add_kernels(tarn_shaping inflate.kernel)

add_library(tarn_designed STATIC inflate.c lattice.c sites.c survey.c)
target_include_directories(tarn_designed PUBLIC .)
target_link_libraries(tarn_designed PUBLIC Tarn::sdk)
tarn_add_kernels(tarn_designed inflate.kernel)

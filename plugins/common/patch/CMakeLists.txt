find_package(meshoptimizer REQUIRED CONFIG)
add_library(tarn_patch STATIC patch.c patch_material.c)
target_include_directories(tarn_patch PUBLIC .)
target_link_libraries(tarn_patch PUBLIC Tarn::sdk PRIVATE meshoptimizer::meshoptimizer tarn_png)

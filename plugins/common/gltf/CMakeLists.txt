pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
add_library(tarn_gltf STATIC gltf.c gltf_mesh.c)
target_include_directories(tarn_gltf PUBLIC .)
target_link_libraries(tarn_gltf PUBLIC tarn_patch PkgConfig::jansson)

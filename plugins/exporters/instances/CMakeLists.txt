tarn_add_plugin(instances instances.c)
target_link_libraries(instances PRIVATE tarn_foliage tarn_gltf)

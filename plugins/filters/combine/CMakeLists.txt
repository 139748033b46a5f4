tarn_add_plugin(combine combine.c combine.kernel)
target_link_libraries(combine PRIVATE tarn_shaping)

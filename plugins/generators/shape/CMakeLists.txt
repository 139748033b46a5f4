tarn_add_plugin(shape shape.c shape.kernel)
target_link_libraries(shape PRIVATE tarn_shaping)

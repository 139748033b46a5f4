tarn_add_plugin(curve curve.c curve.kernel)
target_link_libraries(curve PRIVATE tarn_shaping)

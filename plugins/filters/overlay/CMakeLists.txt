tarn_add_plugin(overlay overlay.c landforms.c)
target_link_libraries(overlay PRIVATE tarn_designed)

tarn_add_plugin(rivers rivers.c evolve.c floors.c)
target_link_libraries(rivers PRIVATE tarn_drainage)

tarn_add_plugin(lakes lakes.c basins.c)
target_link_libraries(lakes PRIVATE tarn_drainage)

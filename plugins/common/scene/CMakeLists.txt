add_library(tarn_scene STATIC scene.c scene_colour.c scene_names.c)
target_include_directories(tarn_scene PUBLIC .)
target_link_libraries(tarn_scene PUBLIC tarn_patch PRIVATE tarn_png)

# Tests that drive a scene as the viewer does, with no window; and the benchmark's timer of its latency.
if(NOT TARN_GL)
  return()
endif()
add_executable(test_scene test_scene.c)
target_link_libraries(test_scene PRIVATE tarn_render_scene PkgConfig::cmocka)
add_test(NAME render.scene COMMAND test_scene)
set_tests_properties(render.scene PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)

add_executable(scene_latency scene_latency.c)
target_link_libraries(scene_latency PRIVATE tarn_render_scene)

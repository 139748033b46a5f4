# The parts of the viewer that need no window. e2e/test_viewer.py drives the window itself.
if(NOT TARGET tarn_viewer_model)
  return()
endif()
foreach(name IN ITEMS cameras editing)
  add_executable(test_viewer_${name} test_${name}.c)
  target_link_libraries(test_viewer_${name} PRIVATE tarn_viewer_model PkgConfig::cmocka m)
  add_test(NAME unit.viewer_${name} COMMAND test_viewer_${name})
endforeach()

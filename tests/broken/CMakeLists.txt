# Plugins that break the SDK's contract on purpose. They have a folder of their own, so that tests which
# try every type on the plugin path do not meet them.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/broken")
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  tarn_add_plugin(broken_${name} "${source}")
  set_target_properties(broken_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
tarn_add_kernels(broken_c_only c_only.kernel)
configure_file(misspelt.glsl "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/misspelt.glsl" COPYONLY)

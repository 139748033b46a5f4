# In each family, NAME.c (with NAME.kernel if there is one) is the plugin NAME. A plugin with more
# files or other libraries has a folder with its own CMakeLists.txt. Code that several bundled plugins
# share, and that is too special for the SDK, is a static library in a folder of common/.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/tarn/plugins")

# Watching scopes would keep the kernels' small structs in memory, and make the tests many times slower.
if(TARN_SANITIZE MATCHES address)
  add_compile_options(-fno-sanitize-address-use-after-scope)
endif()

foreach(family IN ITEMS common generators filters meshers renderers exporters)
  if(family STREQUAL "renderers" AND NOT TARN_GL)
    continue()
  endif()
  file(GLOB folders CONFIGURE_DEPENDS ${family}/*/CMakeLists.txt)
  foreach(folder IN LISTS folders)
    get_filename_component(folder "${folder}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS ${family}/*.c)
  file(GLOB kernels CONFIGURE_DEPENDS ${family}/*.kernel)
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    set(kernel ${kernels})
    list(FILTER kernel INCLUDE REGEX "/${name}\\.kernel$")
    tarn_add_plugin(${name} "${source}" ${kernel})
  endforeach()
endforeach()

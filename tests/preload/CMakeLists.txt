# A library that tests put before the C library. The sanitizers have allocators of their own.
if(NOT TARN_SANITIZE)
  add_library(failing_allocator MODULE failing_allocator.c)
  set_target_properties(failing_allocator PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/preload")
endif()

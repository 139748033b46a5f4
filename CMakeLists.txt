cmake_minimum_required(VERSION 3.20)
project(Tarn VERSION 1.0.0 LANGUAGES C DESCRIPTION "A terrain pipeline that gives the same bytes everywhere")

option(TARN_GL "Build the viewer, the renderer and the GPU path" ON)
option(TARN_TESTS "Build the tests and benchmarks" ON)
option(TARN_STRICT "Treat warnings in the source as errors" OFF)
set(TARN_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)

# The build tree is laid out like an installed one, so the same relative paths serve both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/tarn")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/shaders" "${PROJECT_BINARY_DIR}/share/tarn/shaders" SYMBOLIC)

if(TARN_SANITIZE)
  add_compile_options(-fsanitize=${TARN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TARN_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(sdk/cmake/TarnPlugin.cmake)

add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${TARN_STRICT}>:-Werror>)
add_subdirectory(sdk)
add_subdirectory(host)
add_subdirectory(plugins)

if(TARN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

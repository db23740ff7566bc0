cmake_minimum_required(VERSION 3.25)
project(spindrift VERSION 0.1.0 LANGUAGES C CXX)

option(SPINDRIFT_CUDA "Use the CUDA toolkit, if there is one" ON)
option(SPINDRIFT_VIEWER "Build the OpenGL viewer, for `view` and `render`" ON)
option(SPINDRIFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPINDRIFT_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/toolchain.cmake)

add_subdirectory(kernels)
add_subdirectory(host)
if(SPINDRIFT_VIEWER)
  add_subdirectory(viewer)
endif()
add_subdirectory(cli)
if(SPINDRIFT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(SPINDRIFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Programs find the built-in scenes beside themselves.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${PROJECT_BINARY_DIR}/assets SYMBOLIC)

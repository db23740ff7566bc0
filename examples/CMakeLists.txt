# This folder is built with the library, or alone against one that is installed.
cmake_minimum_required(VERSION 3.25)
project(spindrift_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(spindrift REQUIRED)
  enable_testing()
  if(SPINDRIFT_HAS_CUDA)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
  endif()
endif()

# Each is also a test, which passes if it prints what is expected.
function(add_example name source expected)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE spindrift::spindrift)
  add_test(NAME Examples.${name} COMMAND example_${name})
  set_tests_properties(Examples.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION ${expected} SKIP_REGULAR_EXPRESSION "there is no GPU")
endfunction()

add_example(minimal minimal.cpp "^(99....|100....) particles on")
add_example(steering steering.cpp "^5000 of 5000 sparks")
add_example(custom_force custom_force.cpp "^[1-9].... of 1..... particles are aloft")

if(SPINDRIFT_HAS_CUDA)
  add_example(custom_force_cuda custom_force.cu "^[1-9].... of 1..... particles are aloft at 2 s")
  # CMake 3.25 ignores CMAKE_CUDA_STANDARD 20. Warning 20012 is glm's defaulted constructors.
  target_compile_options(example_custom_force_cuda PRIVATE -std=c++20 --expt-relaxed-constexpr -diag-suppress=20012)
endif()

find_package(OpenGL COMPONENTS OpenGL EGL)
if(OpenGL_EGL_FOUND)
  add_example(gl_buffers gl_buffers.cpp "[1-9][0-9][0-9][0-9][0-9] pixels are lit")
  target_link_libraries(example_gl_buffers PRIVATE OpenGL::OpenGL OpenGL::EGL)
  if(SPINDRIFT_HAS_CUDA)
    target_compile_definitions(example_gl_buffers PRIVATE WITH_CUDA)
    target_link_libraries(example_gl_buffers PRIVATE CUDA::cudart_static)
  endif()
endif()

# Compilers, and the flags that every target shares through `spindrift_settings`.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # so that the library can go into a plug-in
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

set(SPINDRIFT_HAS_CUDA OFF)
if(SPINDRIFT_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(SPINDRIFT_HAS_CUDA ON)
  endif()
endif()

if(SPINDRIFT_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # `native` fails with no GPU. Then Hopper gets machine code, and every other card compiles the PTX.
    execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
    if(no_gpu)
      set(CMAKE_CUDA_ARCHITECTURES "90-real;75-virtual" CACHE STRING "GPU architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "GPU architectures")
    endif()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()
message(STATUS "Spindrift: CUDA is ${SPINDRIFT_HAS_CUDA}")

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(glm REQUIRED)
find_package(fmt REQUIRED)

add_library(spindrift_settings INTERFACE)
target_include_directories(spindrift_settings INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(spindrift_settings INTERFACE SPINDRIFT_HAS_CUDA=$<BOOL:${SPINDRIFT_HAS_CUDA}>)
target_compile_options(spindrift_settings INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition -Wall -Wextra -Wshadow $<$<BOOL:${SPINDRIFT_WERROR}>:-Werror>>
  # CMake 3.25 ignores CMAKE_CUDA_STANDARD 20. Warning 20012 is glm's defaulted constructors.
  $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20 -lineinfo --expt-relaxed-constexpr -diag-suppress=20012
    # Device code that calls a host function loses its stores, so that is an error for every user.
    $<IF:$<BOOL:${SPINDRIFT_WERROR}>,-Werror=all-warnings,-Werror=cross-execution-space-call>>)
target_link_libraries(spindrift_settings INTERFACE glm::glm)

include(${CMAKE_CURRENT_LIST_DIR}/exact.cmake)

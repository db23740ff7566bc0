# Cross-compiles the kernels for NEON, which need no library but glm's headers.
cmake_minimum_required(VERSION 3.25)
project(spindrift_neon LANGUAGES C CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 20)
find_package(Threads REQUIRED)
# The rest of that folder is the host's.
find_path(glm_folder glm/glm.hpp PATHS /usr/include REQUIRED)
file(CREATE_LINK ${glm_folder}/glm ${PROJECT_BINARY_DIR}/glm SYMBOLIC)

add_library(spindrift_settings INTERFACE)
target_include_directories(spindrift_settings INTERFACE ${root})
target_include_directories(spindrift_settings SYSTEM INTERFACE ${PROJECT_BINARY_DIR})
target_compile_definitions(spindrift_settings INTERFACE SPINDRIFT_HAS_CUDA=0)
target_compile_options(spindrift_settings INTERFACE -Wall -Wextra -Werror -Wno-psabi)
include(${root}/cmake/exact.cmake)
include(${root}/cmake/vector_widths.cmake)
add_subdirectory(${root}/kernels kernels)

add_executable(lanes_check lanes_check.cpp)
target_link_libraries(lanes_check PRIVATE spindrift_settings spindrift_exact -static)

# A user's project. It takes Spindrift from the git repository at SPINDRIFT_URL, or else from an installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SPINDRIFT_URL)
  include(FetchContent)
  FetchContent_Declare(spindrift GIT_REPOSITORY ${SPINDRIFT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(spindrift)
else()
  find_package(spindrift 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp effect.cpp)
target_link_libraries(consumer PRIVATE spindrift::spindrift)

# The same, from inside a shared library.
add_library(plugin SHARED effect.cpp)
target_link_libraries(plugin PRIVATE spindrift::spindrift)
add_executable(plugin_host main.cpp)
target_link_libraries(plugin_host PRIVATE plugin)

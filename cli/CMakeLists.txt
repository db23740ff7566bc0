find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# It runs in every build, and touches its one small file only when the commit has changed.
add_custom_target(spindrift_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
    -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
  BYPRODUCTS version.cpp
  COMMENT "Checking the commit"
  VERBATIM)

# All of the program that needs no OpenGL.
add_library(spindrift_commands OBJECT main.cpp arguments.cpp progress.cpp terminal.cpp bake.cpp bench.cpp bench_report.cpp
  check.cpp drawing.cpp frame_timer.cpp info.cpp machine.cpp render.cpp simulate.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
target_link_libraries(spindrift_commands PUBLIC spindrift spindrift_settings CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
if(SPINDRIFT_HAS_CUDA)
  target_link_libraries(spindrift_commands PUBLIC CUDA::cudart_static)
endif()

function(add_program_without_viewer target)
  add_executable(${target} no_viewer.cpp ${PROJECT_SOURCE_DIR}/viewer/renderer.cpp)
  target_link_libraries(${target} PRIVATE spindrift_commands)
endfunction()

if(SPINDRIFT_VIEWER)
  add_executable(spindrift_cli graphics.cpp view.cpp)
  target_link_libraries(spindrift_cli PRIVATE spindrift_commands spindrift_ui)
  if(SPINDRIFT_TESTS)
    add_program_without_viewer(spindrift_no_viewer) # to compare the two, with no second build
  endif()
else()
  add_program_without_viewer(spindrift_cli)
endif()
set_target_properties(spindrift_cli PROPERTIES OUTPUT_NAME spindrift)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# It runs in every build, and touches its one small file only when the commit has changed.
add_custom_target(spindrift_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
    -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
  BYPRODUCTS version.cpp
  COMMENT "Checking the commit"
  VERBATIM)

add_executable(spindrift_cli main.cpp arguments.cpp progress.cpp terminal.cpp bench.cpp bench_report.cpp
  check.cpp info.cpp machine.cpp simulate.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
set_target_properties(spindrift_cli PROPERTIES OUTPUT_NAME spindrift)
target_link_libraries(spindrift_cli PRIVATE spindrift spindrift_settings CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
if(SPINDRIFT_HAS_CUDA)
  target_link_libraries(spindrift_cli PRIVATE CUDA::cudart_static)
endif()

if(SPINDRIFT_VIEWER)
  target_sources(spindrift_cli PRIVATE bake.cpp drawing.cpp render.cpp view.cpp)
  target_link_libraries(spindrift_cli PRIVATE spindrift_ui)
else()
  target_sources(spindrift_cli PRIVATE no_viewer.cpp)
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(spindrift_cli main.cpp arguments.cpp progress.cpp terminal.cpp bench.cpp check.cpp info.cpp simulate.cpp)
set_target_properties(spindrift_cli PROPERTIES OUTPUT_NAME spindrift)
target_compile_definitions(spindrift_cli PRIVATE SPINDRIFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(spindrift_cli PRIVATE spindrift spindrift_settings CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

if(SPINDRIFT_VIEWER)
  target_sources(spindrift_cli PRIVATE bake.cpp drawing.cpp render.cpp view.cpp)
  target_link_libraries(spindrift_cli PRIVATE spindrift_ui)
else()
  target_sources(spindrift_cli PRIVATE no_viewer.cpp)
endif()

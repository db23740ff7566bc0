find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(assimp REQUIRED)
find_package(OpenEXR REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp kernels/*.cpp host/*.cpp cli/*.cpp)
if(SPINDRIFT_VIEWER)
  file(GLOB viewer_sources CONFIGURE_DEPENDS viewer/*.cpp)
endif()

add_executable(spindrift_tests ${sources} ${viewer_sources})
target_link_libraries(spindrift_tests PRIVATE spindrift spindrift_kernels $<TARGET_NAME_IF_EXISTS:spindrift_viewer>
  assimp::assimp OpenEXR::OpenEXR fmt::fmt nlohmann_json::nlohmann_json rapidcheck GTest::gmock_main)
target_compile_definitions(spindrift_tests PRIVATE SPINDRIFT_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
# Tests are quick to run and slow to optimise.
target_compile_options(spindrift_tests PRIVATE -O0)
target_precompile_headers(spindrift_tests PRIVATE <gmock/gmock.h> <fmt/format.h> <filesystem> <glm/glm.hpp>)
add_dependencies(spindrift_tests spindrift_cli)
if(SPINDRIFT_VIEWER)
  add_dependencies(spindrift_tests spindrift_no_viewer)
endif()
gtest_discover_tests(spindrift_tests DISCOVERY_MODE PRE_TEST)

# scripts/vector-check also runs this with NEON.
add_executable(lanes_check neon/lanes_check.cpp)
target_link_libraries(lanes_check PRIVATE spindrift_settings spindrift_exact)
add_test(NAME Lanes.GiveTheBitsOfPlainFloats COMMAND lanes_check)

foreach(way IN ITEMS RunsFromAMovedPrefix LinksWithFindPackage LinksWithFetchContent RunsFromTheDebAndTheTarball)
  add_test(NAME Install.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run.sh ${way} ${PROJECT_BINARY_DIR})
endforeach()
# It compiles the whole library, so it starts first, and takes as long as the machine's other work makes it.
set_tests_properties(Install.LinksWithFetchContent PROPERTIES COST 1000 TIMEOUT 3600)

add_test(NAME Manual.TablesMatchTheKeptResults COMMAND python3 -B ${PROJECT_SOURCE_DIR}/benchmarks/report/main.py --check)

find_package(tomlplusplus REQUIRED)
find_package(PNG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(ZLIB REQUIRED)
find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED stb)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(spindrift STATIC ${sources})
add_library(spindrift::spindrift ALIAS spindrift)
target_include_directories(spindrift PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(spindrift INTERFACE cxx_std_20)
target_include_directories(spindrift SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
target_link_libraries(spindrift
  PUBLIC glm::glm
  PRIVATE spindrift_kernels fmt::fmt tomlplusplus::tomlplusplus PNG::PNG OpenEXR::OpenEXR ZLIB::ZLIB PkgConfig::utf8proc
    assimp::assimp $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Most of these files are short, and parsing these headers would be half of their time.
target_precompile_headers(spindrift PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <memory> <memory_resource> <optional>
  <set> <span> <variant> <vector> <fmt/format.h> <glm/glm.hpp>)

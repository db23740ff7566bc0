find_package(tomlplusplus REQUIRED)
find_package(PNG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(ZLIB REQUIRED)
find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED stb)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

file(GLOB sources CONFIGURE_DEPENDS
  assets/*.cpp baking/*.cpp drawing/*.cpp editing/*.cpp export/*.cpp program/*.cpp scene/*.cpp simulation/*.cpp)

add_library(spindrift STATIC ${sources})
add_library(spindrift::spindrift ALIAS spindrift)
target_include_directories(spindrift PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(spindrift INTERFACE cxx_std_20)
target_include_directories(spindrift SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
target_link_libraries(spindrift
  PUBLIC glm::glm
  PRIVATE spindrift_kernels fmt::fmt tomlplusplus::tomlplusplus PNG::PNG OpenEXR::OpenEXR ZLIB::ZLIB PkgConfig::utf8proc
    assimp::assimp $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Shortens the test of FetchContent: much of an unoptimised build is spent parsing the same headers.
# g++ 12 fails on intrinsics that are included after a precompiled header, so they are in it.
cmake_language(DEFER CALL target_precompile_headers spindrift PRIVATE
  <x86intrin.h> <algorithm> <filesystem> <functional> <map> <memory_resource> <variant> <fmt/format.h> <glm/glm.hpp>)

# The library under ASan and UBSan, with a libFuzzer target for each reader. scripts/fuzz builds this.
cmake_minimum_required(VERSION 3.25)
project(spindrift_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(SPINDRIFT_CUDA OFF)
set(SPINDRIFT_VIEWER OFF)
add_compile_options(-O1 -gline-tables-only -w -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,fuzzer-no-link
  -fno-sanitize=float-cast-overflow,vptr,function -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_subdirectory(../.. library EXCLUDE_FROM_ALL)

foreach(reader IN ITEMS scene settings checkpoint)
  add_executable(fuzz_${reader} ${reader}.cpp exercise.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE spindrift spindrift_kernels z)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()

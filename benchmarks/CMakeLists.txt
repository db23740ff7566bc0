find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# The baselines are compiled as their authors would: they may fuse and approximate.
add_library(spindrift_baselines STATIC baselines/plain_cpu.cpp baselines/plain_deformers.cpp)
target_link_libraries(spindrift_baselines PRIVATE spindrift_settings OpenMP::OpenMP_CXX)
spindrift_add_for_each_width(spindrift_baselines SOURCES baselines/usual_grains.cpp LIBRARIES spindrift_settings
  OPTIONS -fno-math-errno -ffp-contract=fast)
target_compile_options(spindrift_baselines PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno -ffp-contract=fast> $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
if(SPINDRIFT_HAS_CUDA)
  target_sources(spindrift_baselines PRIVATE baselines/index_lists.cu baselines/thrust_pipeline.cu baselines/usual_grains.cu)
  target_link_libraries(spindrift_baselines PRIVATE CUDA::cudart_static)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spindrift_benchmarks ${sources})
target_link_libraries(spindrift_benchmarks PRIVATE spindrift spindrift_baselines spindrift_settings fmt::fmt CLI11::CLI11)

target_compile_definitions(spindrift_benchmarks PRIVATE SPINDRIFT_HAS_VIEWER=$<BOOL:${SPINDRIFT_VIEWER}>)
if(SPINDRIFT_VIEWER)
  file(GLOB viewer_sources CONFIGURE_DEPENDS viewer/*.cpp)
  target_sources(spindrift_benchmarks PRIVATE ${viewer_sources})
  target_link_libraries(spindrift_benchmarks PRIVATE spindrift_viewer)
endif()

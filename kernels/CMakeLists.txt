file(GLOB launches CONFIGURE_DEPENDS launches/*.cpp)
file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cu)

add_library(spindrift_kernels STATIC ${cpu_sources} ${launches})
target_link_libraries(spindrift_kernels PUBLIC spindrift_settings spindrift_exact)
# g++ vectorises a loop over lanes only if every struct in it dissolves into scalars, which the default limits
# prevent. And a test of a scene's setting is to be made once, outside the loop.
target_compile_options(spindrift_kernels PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:
  --param=sra-max-propagations=100000 --param=sra-max-scalarization-size-Ospeed=256 --param=max-unswitch-insns=1000
  -fschedule-insns -fsched-pressure -fno-tree-loop-distribute-patterns>)

if(SPINDRIFT_HAS_CUDA)
  target_sources(spindrift_kernels PRIVATE ${cuda_sources})
  target_link_libraries(spindrift_kernels PUBLIC CUDA::cudart_static CUDA::nvtx3)
  foreach(launch IN LISTS launches)
    cmake_path(GET launch STEM name)
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"kernels/launches/${name}.cpp\"\n")
    target_sources(spindrift_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  endforeach()
endif()

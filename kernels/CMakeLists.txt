# A .cpp file is compiled for both devices, unless it is for the CPU alone: in device/cpu, or named *_cpu.cpp.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS *.cu)

add_library(spindrift_kernels STATIC ${sources})
target_link_libraries(spindrift_kernels PUBLIC spindrift_settings spindrift_exact)
# g++ vectorises a loop over lanes only if every struct in it dissolves into scalars, which the default limits
# prevent. And a test of a scene's setting is to be made once, outside the loop. A loop over 16 lanes must not be
# unrolled before it is vectorised.
target_compile_options(spindrift_kernels PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:
  --param=sra-max-propagations=100000 --param=sra-max-scalarization-size-Ospeed=256 --param=max-unswitch-insns=1000
  --param=max-completely-peel-times=8 -fschedule-insns -fsched-pressure -fno-tree-loop-distribute-patterns>)

if(SPINDRIFT_HAS_CUDA)
  target_sources(spindrift_kernels PRIVATE ${cuda_sources})
  target_link_libraries(spindrift_kernels PUBLIC CUDA::cudart_static CUDA::nvtx3)
  list(FILTER sources EXCLUDE REGEX "^device/cpu/|_cpu[.]cpp$")
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "[.]cpp$" ".cu" wrapper ${source})
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"kernels/${source}\"\n")
    target_sources(spindrift_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${wrapper})
  endforeach()
endif()

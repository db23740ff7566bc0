# Compiles CPU kernels once for each vector width that the processor's family has.

set(SPINDRIFT_VECTOR_WIDTHS 128)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND SPINDRIFT_VECTOR_WIDTHS 256 512)
endif()
# kernels/device/cpu/device.cpp asks the processor for these.
set(SPINDRIFT_FLAGS_256 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
set(SPINDRIFT_FLAGS_512 ${SPINDRIFT_FLAGS_256} -mavx512f -mavx512vl -mavx512dq -mavx512bw -mprefer-vector-width=512)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # g++ would copy a struct in 16-byte pieces, and a whole vector that is then read back waits for them all.
  list(APPEND SPINDRIFT_FLAGS_256 -mmove-max=256 -mstore-max=256)
  list(APPEND SPINDRIFT_FLAGS_512 -mmove-max=512 -mstore-max=512)
endif()

function(spindrift_add_for_each_width target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;LIBRARIES;OPTIONS")
  foreach(bits IN LISTS SPINDRIFT_VECTOR_WIDTHS)
    add_library(${target}_${bits} OBJECT ${given_SOURCES})
    target_link_libraries(${target}_${bits} PRIVATE ${given_LIBRARIES})
    target_compile_definitions(${target}_${bits} PRIVATE SPINDRIFT_VECTOR_BITS=${bits})
    target_compile_options(${target}_${bits} PRIVATE ${SPINDRIFT_FLAGS_${bits}} ${given_OPTIONS}
      # Unoptimised, the standard library's inline functions would be left for the linker to share between widths.
      $<$<CONFIG:Debug>:-O1>
      # A struct of vectors is larger than g++ would keep in registers, and its loops are not calls of memcpy.
      $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-propagations=100000 --param=sra-max-scalarization-size-Ospeed=4096
        --param=max-unswitch-insns=1000 -fno-tree-loop-distribute-patterns -fschedule-insns -fsched-pressure>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${bits}>)
  endforeach()
endfunction()

# The same bits on every device: nothing is fused unless the source says so.
add_library(spindrift_exact INTERFACE)
target_compile_options(spindrift_exact INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno -fno-trapping-math>
  $<$<COMPILE_LANGUAGE:CUDA>:-fmad=false -Xcompiler=-ffp-contract=off>)

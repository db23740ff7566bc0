// For the files that compile a stage for the CPU. A GPU has each stage inlined where it is called.
#pragma once

#include "kernels/device/cpu/lanes.h"

namespace spindrift::kernels {

/// `Packet` is a class template that takes the lanes type. The remaining arguments spell the stage's type.
#define SPINDRIFT_STAGE(Packet, ...)                                    \
  SPINDRIFT_STAGE_AT(gnu::flatten, CompressByRuns, Packet, __VA_ARGS__) \
  SPINDRIFT_WIDE_STAGES(Packet, __VA_ARGS__) static_assert(true)

#define SPINDRIFT_STAGE_AT(attribute, Width, Packet, ...)                                                           \
  template <>                                                                                                       \
  [[attribute]] void cpu::run_stage(cpu::Width, const __VA_ARGS__& stage, Packet<cpu::Lanes<cpu::Width>>& packet) { \
    stage(packet);                                                                                                  \
  }

#ifdef __x86_64__
#define SPINDRIFT_FLAT_AVX2 SPINDRIFT_AVX2, gnu::flatten
#define SPINDRIFT_FLAT_AVX512 SPINDRIFT_AVX512, gnu::flatten
#define SPINDRIFT_WIDE_STAGES(Packet, ...)                                   \
  SPINDRIFT_STAGE_AT(SPINDRIFT_FLAT_AVX2, CompressAvx2, Packet, __VA_ARGS__) \
  SPINDRIFT_STAGE_AT(SPINDRIFT_FLAT_AVX512, CompressAvx512, Packet, __VA_ARGS__)
#else
#define SPINDRIFT_WIDE_STAGES(Packet, ...)
#endif

}  // namespace spindrift::kernels

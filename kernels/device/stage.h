// For the files that compile a stage for the CPU. A GPU has each stage inlined where it is called.
#pragma once

#include "kernels/device/cpu/lanes.h"

namespace spindrift::kernels {

/// `Packet` is a class template that takes the lanes type. The remaining arguments spell the stage's type.
#define SPINDRIFT_STAGE(Packet, ...)                                                           \
  template <>                                                                                  \
  [[gnu::flatten]] void cpu::run_stage(const __VA_ARGS__& stage, Packet<cpu::Lanes>& packet) { \
    stage(packet);                                                                             \
  }                                                                                            \
  static_assert(true)

}  // namespace spindrift::kernels

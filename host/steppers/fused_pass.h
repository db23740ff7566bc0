#pragma once

#include "kernels/steppers/advance.h"

namespace spindrift {

/// A launch of the fastest pass that writes draw records. A renderer can put its own output in their place.
struct FusedPass {
  template <class Output>
  using Kernel = kernels::AdvanceAlone<kernels::RingSchedule, kernels::Common, Output>;

  int emitter;
  int chunks;
  Kernel<kernels::WriteRecords> kernel;
  /// Nothing else in the advance reads what it writes, or changes what it reads, so it may be launched afterwards.
  bool may_wait;

  template <class Output>
  Kernel<Output> with(const Output& output) const {
    return {kernel.state, output, kernel.emitter, kernel.plan, 0};
  }
};

}  // namespace spindrift

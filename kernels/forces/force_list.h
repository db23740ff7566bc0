#pragma once

#include "kernels/maths/step_list.h"

namespace spindrift::kernels {

struct Force;

/// The forces that act on an emitter and are not in its flow, in order of kind.
struct ForceList : StepList<Force> {
  const int* kind_ends = nullptr;  // for each kind
  /// Whether it pays to find the box round a packet, and skip the forces whose falloff is clear of it.
  bool tests_bounds = false;

  SPINDRIFT_PORTABLE ForceList in_row(int step) const { return {StepList::in_row(step), kind_ends, tests_bounds}; }
};

}  // namespace spindrift::kernels

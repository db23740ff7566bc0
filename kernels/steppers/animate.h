// Works out the forces, flows and colliders that are animated, for each step of a pass.
#pragma once

#include "kernels/collisions/colliders.h"
#include "kernels/forces/forces.h"
#include "kernels/storage/state.h"

namespace spindrift::kernels {

struct AnimatedForce {
  ForceSource source;
  Force* rows;
};

struct AnimatedCollider {
  ColliderSource source;
  Collider* rows;
};

struct AnimatedFlow {
  Span<const ForceSource> sources;
  StepFlow* rows;
};

/// One item for each entry and step.
struct Animate {
  Span<const AnimatedForce> forces;
  Span<const AnimatedCollider> colliders;
  Span<const AnimatedFlow> flows;
  double steps_per_second;
  const Clock* clock;
  int steps;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const auto row = static_cast<int>(item % steps);
    const double start = seconds_at(end_of(clock->from + row), steps_per_second);
    const double end = seconds_at(end_of(clock->from + row + 1), steps_per_second);
    const auto entry = static_cast<int>(item / steps);
    if (entry < forces.size) {
      forces[entry].rows[row] = forces[entry].source.at((start + end) / 2);
    } else if (entry < forces.size + colliders.size) {
      const AnimatedCollider& collider = colliders[entry - forces.size];
      collider.rows[row] = collider.source.over(start, end);
    } else {
      const AnimatedFlow& animated = flows[entry - forces.size - colliders.size];
      Flow flow;
      for (const ForceSource& source : animated.sources) join(source.at((start + end) / 2), flow);
      animated.rows[row] = StepFlow::of(flow, static_cast<float>(1 / steps_per_second));
    }
  }
};

}  // namespace spindrift::kernels

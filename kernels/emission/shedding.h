// A mesh sheds particles from the parts that a black hole is pulling.
#pragma once

#include "kernels/geometry/black_hole.h"
#include "kernels/geometry/vertices.h"
#include "kernels/maths/clock.h"

namespace spindrift::kernels {

/// A mesh and its black hole over one step.
struct Tearing {
  Placement placement;
  BlackHole hole;
  Placement placement_before;
  BlackHole hole_before;
  Reach reach;  // at the end
};

/// Writes one step's row of the shedding table. Launch it with one item.
struct NoteTearing {
  Tearing tearing;
  const Reach* reach;
  Tearing* row;

  SPINDRIFT_PORTABLE void operator()(int64_t /*item*/) const {
    *row = tearing;
    row->reach = *reach;
  }
};

struct Shedding {
  /// A point of the surface, in the world.
  struct Scrap {
    vec3 position;
    vec3 outward;
    vec3 step_travel;
    bool is_loose;
  };

  Tearing* steps;  // one row for each step of the current pass
  float tear;      // the share of the way to the hole at which the surface is gone

  /// Samples the surface `lead` steps before the end of step `row` of the pass.
  SPINDRIFT_PORTABLE Scrap scrap_at(vec3 rest_position, vec3 rest_area, Step row, float lead) const {
    const Tearing& step = steps[row];
    const vec3 placed = step.placement.place(rest_position);
    const vec3 end = step.hole.pull(placed, step.reach);
    const vec3 travel = end - step.hole_before.pull(step.placement_before.place(rest_position), step.reach);
    const float share = step.hole.share_of(placed, step.reach);
    return {mul_add(travel, -lead, end), step.placement.place_area(rest_area), travel, share > 0 && share < tear};
  }
};

}  // namespace spindrift::kernels

// Snow swells the parts of a surface that face it. The shader colours them.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

struct Snow {
  vec3 direction{0, 1, 0};  // towards where it comes from
  float level = 0;
  float wetness = 0;
  float depth = 0;  // m

  /// `exposure` is the share of the snow that reaches the point.
  SPINDRIFT_PORTABLE vec3 fall_on(vec3 position, vec3 normal, float exposure) const {
    const float threshold = 1 - 2 * (1 - wetness) * level / 3;
    const float fallen = depth * level * exposure;
    return mul_add(direction + normal, dot(normal, direction) >= threshold ? fallen : 0, position);
  }

  /// Flakes lie on either side of a sheet, and pile up towards where they come from.
  SPINDRIFT_PORTABLE vec3 drift_on(vec3 position, float drift) const {
    return mul_add(direction, lesser(drift, depth), position);
  }
};

}  // namespace spindrift::kernels

// Snow swells the parts of a surface that face it. The shader colours them.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

struct Snow {
  vec3 direction{0, 1, 0};  // towards where it comes from
  float level = 0;
  float wetness = 0;
  float depth = 0;  // m

  SPINDRIFT_PORTABLE vec3 settle_on(vec3 position, vec3 normal) const {
    const float threshold = 1 - 2 * (1 - wetness) * level / 3;
    const float fallen = depth * level;
    return mul_add(direction + normal, dot(normal, direction) >= threshold ? fallen : 0, position);
  }
};

}  // namespace spindrift::kernels

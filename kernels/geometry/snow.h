// Snow swells the parts of a surface that face it. The shader colours them.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// For a share from 0 to 1.
template <Floating Real>
SPINDRIFT_PORTABLE Real smooth_step(Real share) {
  return share * share * mul_add(share, -2, 3);
}

struct Snow {
  vec3 direction{0, 1, 0};  // towards where it comes from
  float level = 0;
  float wetness = 0;
  float depth = 0;  // m

  /// The share of the full swelling that a surface with this normal gets. It falls off smoothly, or a fine mesh would
  /// show a cliff.
  template <class Real>
  SPINDRIFT_PORTABLE Real swelling_of(Vec3<Real> normal) const {
    const float threshold = 1 - 2 * (1 - wetness) * level / 3;
    return smooth_step(saturate(mul_add(dot(normal, direction) - threshold, 1 / greater(wetness, kTiny), 1)));
  }

  /// `exposure` is the share of the snow that reaches the point.
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> fall_on(Vec3<Real> position, Vec3<Real> normal, Real exposure) const {
    return mul_add(direction + normal, depth * level * exposure * swelling_of(normal), position);
  }

  /// Flakes lie on either side of a sheet, and pile up towards where they come from.
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> drift_on(Vec3<Real> position, Real drift) const {
    return mul_add(direction, lesser(drift, depth), position);
  }
};

}  // namespace spindrift::kernels

// A black hole draws a mesh in, nearest vertices first, so that the mesh stretches on the way.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// The vertices nearest to and farthest from a point, as keys for a min reduction. Each key packs the squared distance
/// above the vertex index, so ties go to the first vertex whatever the order of the reduction.
struct Extremes {
  int64_t nearest_key = INT64_MAX;
  int64_t farthest_key = INT64_MAX;

  /// Positive floats order as their bits do.
  SPINDRIFT_PORTABLE static auto rank_of(const auto& offset) { return bits_as<int32_t>(dot(offset, offset)); }
  SPINDRIFT_PORTABLE static Extremes of(int64_t vertex, int64_t rank) {
    return {rank << 32 | vertex, (INT32_MAX - rank) << 32 | vertex};
  }
  SPINDRIFT_PORTABLE int64_t nearest() const { return nearest_key & UINT32_MAX; }
  SPINDRIFT_PORTABLE int64_t farthest() const { return farthest_key & UINT32_MAX; }
};

/// The span over which a mesh is swallowed: its vertex nearest the hole, and the distance from there to the farthest.
struct Reach {
  vec3 nearest;
  float length;  // to the farthest vertex
};

struct BlackHole {
  vec3 position{};
  float control = 0;  // 0 at rest, 2 with all of the mesh inside

  /// How much of the way to the hole a point has gone.
  template <class Real>
  SPINDRIFT_PORTABLE Real share_of(Vec3<Real> point, Reach reach) const {
    const Real delay = saturate(length(point - reach.nearest) / (reach.length > 0 ? reach.length : kInfinity));
    return saturate(control - delay);
  }

  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> pull(Vec3<Real> point, Reach reach) const {
    const Real share = share_of(point, reach);
    return mul_add(position, share, mul_add(point, -share, point));  // exact at both ends
  }
};

}  // namespace spindrift::kernels

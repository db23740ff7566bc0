// How a mesh's vertices lie in memory, and where a mesh stands in the world.
#pragma once

#include "kernels/maths/track.h"

namespace spindrift::kernels {

/// A vector for each vertex, as separate x, y and z arrays, so that a warp or a SIMD register moves whole cache lines.
struct VectorPlanes {
  float* words = nullptr;
  int64_t stride = 0;

  /// Rounds up to 256 bytes, which is also the strictest alignment that OpenGL may require of an offset.
  static constexpr int64_t stride_for(int64_t vertices) { return (vertices + 63) / 64 * 64; }

  /// As `load_run` and `store_run`.
  template <Number Index>
  SPINDRIFT_PORTABLE Vec3<Like<Index, float>> operator[](Index vertex) const {
    return {load_run(words, vertex), load_run(words + stride, vertex), load_run(words + 2 * stride, vertex)};
  }
  template <Number Index>
  SPINDRIFT_PORTABLE void set(Index vertex, const Vec3<Like<Index, float>>& value) const {
    store_run(words, vertex, value.x);
    store_run(words + stride, vertex, value.y);
    store_run(words + 2 * stride, vertex, value.z);
  }
};

/// Scales, then turns, then moves.
struct Placement {
  vec3 scale{1};
  Rotation rotation;
  vec3 position{};

  SPINDRIFT_PORTABLE vec3 place(vec3 point) const { return place<float>(point); }
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> place(const Vec3<Real>& point) const {
    return rotation.turn(point * scale) + position;
  }

  /// Transforms an area vector (the cross product of two edges). Unlike the inverse transpose, this is finite at a
  /// scale of 0.
  SPINDRIFT_PORTABLE vec3 place_area(vec3 area) const {
    return rotation.turn(area * vec3(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y));
  }

  /// -1 for a mirror image, whose triangles wind the other way.
  SPINDRIFT_PORTABLE float handedness() const { return sign_of(scale.x) * sign_of(scale.y) * sign_of(scale.z); }
};

}  // namespace spindrift::kernels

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

  SPINDRIFT_PORTABLE vec3 operator[](int64_t vertex) const {
    return {words[vertex], words[stride + vertex], words[2 * stride + vertex]};
  }
  SPINDRIFT_PORTABLE void set(int64_t vertex, vec3 value) const {
    words[vertex] = value.x;
    words[stride + vertex] = value.y;
    words[2 * stride + vertex] = value.z;
  }
};

/// Scales, then turns, then moves.
struct Placement {
  vec3 scale{1};
  Rotation rotation;
  vec3 position{};

  SPINDRIFT_PORTABLE vec3 place(vec3 point) const { return rotation.turn(point * scale) + position; }

  /// Transforms an area vector (the cross product of two edges). Unlike the inverse transpose, this is finite at a
  /// scale of 0.
  SPINDRIFT_PORTABLE vec3 place_area(vec3 area) const {
    return rotation.turn(area * vec3(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y));
  }

  /// -1 for a mirror image, whose triangles wind the other way.
  SPINDRIFT_PORTABLE float handedness() const { return sign_of(scale.x) * sign_of(scale.y) * sign_of(scale.z); }
};

}  // namespace spindrift::kernels

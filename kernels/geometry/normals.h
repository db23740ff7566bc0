// Normals. Each vertex gathers from the triangles around it in a fixed order, so there are no atomics and
// every device gets the same bits.
#pragma once

#include "kernels/geometry/vertices.h"

namespace spindrift::kernels {

/// A triangle as one of its corners sees it: the other two vertices, anticlockwise.
struct alignas(8) Wedge {
  uint32_t next;
  uint32_t previous;
};

/// A run of wedges.
struct alignas(8) Fan {
  uint32_t first;
  uint32_t end;
};

/// atan2(sine, cosine) in radians, within 1e-6 (Abramowitz and Stegun, 4.4.49). The sine must not be negative.
SPINDRIFT_PORTABLE float angle_from(float sine, float cosine) {
  const float ratio = lesser(sine, fabsf(cosine)) / greater(greater(sine, fabsf(cosine)), kTiny);
  const float small = ratio * polynomial(ratio * ratio, 1, -0.3333314528F, 0.1999355085F, -0.1420889944F, 0.1065626393F,
                                         -0.0752896400F, 0.0429096138F, -0.0161657367F, 0.0028662257F);
  const float acute = sine > fabsf(cosine) ? kTau / 4 - small : small;
  return cosine < 0 ? kTau / 2 - acute : acute;
}

/// A face's unit normal times its angle at the corner that these edges leave. Zero for a face with no area.
SPINDRIFT_PORTABLE vec3 angle_weighted_normal(vec3 first_edge, vec3 second_edge) {
  const vec3 first = direction_of(first_edge);
  const vec3 second = direction_of(second_edge);
  const vec3 across = cross(first, second);
  const float sine = length(across);
  return sine > 1e-6F ? across * (angle_from(sine, dot(first, second)) / sine) : vec3(0);
}

/// The normal that snow moves a vertex along: the angle-weighted mean (Thürmer and Wüthrich, 1998) of all the
/// faces at its position, so that hard edges and seams do not tear. Only the scale changes the angles.
struct ShareNormals {
  VectorPlanes rest_positions;
  const Fan* whole_fans;
  const Wedge* wedges;
  Placement placement;
  VectorPlanes shared_normals;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    const vec3 centre = rest_positions[vertex];
    const Fan fan = whole_fans[vertex];
    vec3 sum(0);
    for (uint32_t index = fan.first; index < fan.end; ++index) {
      sum += angle_weighted_normal((rest_positions[wedges[index].next] - centre) * placement.scale,
                                   (rest_positions[wedges[index].previous] - centre) * placement.scale);
    }
    // The normals of back-to-back faces cancel, leaving rounding noise that could point anywhere.
    shared_normals.set(vertex, dot(sum, sum) > 1e-10F ? direction_of(sum) * placement.handedness() : vec3(0));
  }
};

/// The faces that are shaded as one smooth surface with each vertex.
struct SmoothPatches {
  static constexpr uint32_t kMostFaces = 32;

  VectorPlanes positions;
  const Fan* smooth_fans;
  const Wedge* wedges;

  /// Their area-weighted normal, or zero if they have no area.
  SPINDRIFT_PORTABLE vec3 facing(int64_t vertex) const {
    const vec3 centre = positions[vertex];
    const Fan fan = smooth_fans[vertex];
    // A pole can have thousands of faces, and would hold up the whole launch. An even sample of them rotates the same
    // way.
    const uint32_t stride = (fan.end - fan.first - 1) / kMostFaces + 1;
    vec3 sum(0);
    for (uint32_t index = fan.first; index < fan.end; index += stride) {
      const Wedge wedge = wedges[index];
      sum += cross(positions[wedge.next] - centre, positions[wedge.previous] - centre);
    }
    return direction_of(sum);
  }
};

struct RecordFacings {
  SmoothPatches patches;
  VectorPlanes facings;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const { facings.set(vertex, patches.facing(vertex)); }
};

/// Turns `normal` by the least rotation that takes one unit vector to another.
SPINDRIFT_PORTABLE vec3 turned_with(vec3 normal, vec3 from, vec3 to) {
  const vec3 halfway = from + to;
  const float squared = dot(halfway, halfway);
  if (squared < 1e-6F) return -normal;
  return mul_add(to, 2 * dot(normal, from), mul_add(halfway, -2 * dot(normal, halfway) / squared, normal));
}

/// The normals for lighting: the file's own, turned as far as the surface under them has turned.
struct FollowSurface {
  SmoothPatches deformed;
  VectorPlanes rest_facings;
  VectorPlanes rest_normals;
  Placement placement;
  VectorPlanes normals;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    const vec3 normal = direction_of(placement.place_area(rest_normals[vertex])) * placement.handedness();
    const vec3 before = direction_of(placement.place_area(rest_facings[vertex]));
    const vec3 after = deformed.facing(vertex);
    const bool has_area = dot(before, before) * dot(after, after) > 0.99F;
    normals.set(vertex, has_area ? turned_with(normal, before, after) : normal);
  }
};

}  // namespace spindrift::kernels

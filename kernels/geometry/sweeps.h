// A chord swept against round shapes. Colliders are made of these, and so are the edges of a triangle.
#pragma once

#include "kernels/maths/track.h"

namespace spindrift::kernels {

/// Where a chord first meets a surface. One that starts inside meets the nearest surface at once.
struct Touch {
  float fraction;  // of the chord; infinity for a miss
  vec3 normal;
  float height;  // of the chord's end over the tangent plane
};

/// The fraction of `travel` after which `start` is first within `radius` of the origin, or infinity.
/// It works from the closest approach, which stays accurate for a small ball and a long chord.
SPINDRIFT_PORTABLE float entry_to_ball(vec3 start, vec3 travel, float radius) {
  const float inverse = 1 / dot_add(travel, travel, kTiny * kTiny);
  const float closest = -dot(start, travel) * inverse;
  const vec3 miss = mul_add(travel, closest, start);
  const float spare = dot_add(-miss, miss, radius * radius);
  const float entry = greater(closest - sqrtf(greater(spare * inverse, 0.0F)), 0.0F);
  // As one test of three conditions, g++ would not vectorise this.
  const float in_reach = entry <= 1 ? entry : kInfinity;
  const float from_outside = lesser(spare, closest) > 0 ? in_reach : kInfinity;
  return dot(start, start) < radius * radius ? 0 : from_outside;
}

struct Ball {
  vec3 centre;
  float radius;

  SPINDRIFT_PORTABLE void place(const Pose& pose) { centre = pose.position; }
  SPINDRIFT_PORTABLE bool is_near(vec3 from, vec3 to) const {
    // A point of the chord can be nearer than both ends, but by no more than this.
    const vec3 travel = to - from;
    const float reach = mul_add(dot(travel, travel), 0.25F, radius * radius);
    return lesser(dot(from - centre, from - centre), dot(to - centre, to - centre)) < reach;
  }
  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to) const {
    const float fraction = entry_to_ball(from - centre, to - from, radius);
    // The nudge gives the very centre a way out.
    const vec3 normal = direction_of(mul_add(to - from, lesser(fraction, 1.0F), from - centre) + vec3(0, 1e-12F, 0));
    const float height = dot_add(normal, to - centre, -radius);
    return {height < 0 ? fraction : kInfinity, normal, height};
  }
};

/// All points within `radius` of a line segment.
struct Capsule {
  vec3 centre;
  float radius;
  vec3 axis;
  float half_length;

  SPINDRIFT_PORTABLE void place(const Pose& pose) {
    centre = pose.position;
    axis = pose.rotation.y;
  }
  SPINDRIFT_PORTABLE vec3 nearest_on_axis(vec3 point) const {
    return mul_add(axis, clamped(dot(point - centre, axis), -half_length, half_length), centre);
  }
  SPINDRIFT_PORTABLE bool is_near(vec3 from, vec3 to) const {
    const vec3 travel = to - from;
    const vec3 start = from - nearest_on_axis(from);
    const vec3 end = to - nearest_on_axis(to);
    return lesser(dot(start, start), dot(end, end)) < mul_add(dot(travel, travel), 0.25F, radius * radius);
  }
  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to) const {
    // Where the chord enters the endless cylinder decides which of the capsule's balls it can hit first.
    const float entry = entry_to_ball(cross(axis, from - centre), cross(axis, to - from), radius);
    return Ball{nearest_on_axis(mul_add(to - from, lesser(entry, 1.0F), from)), radius}.sweep(from, to);
  }
};

}  // namespace spindrift::kernels

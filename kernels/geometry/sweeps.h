// A chord swept against round shapes. Colliders are made of these, and so are the edges of a triangle.
#pragma once

#include "kernels/geometry/box.h"
#include "kernels/maths/track.h"

namespace spindrift::kernels {

/// Where a chord first meets a surface. One that starts inside meets the nearest surface at once.
template <class Real>
struct TouchOf {
  Real fraction;  // of the chord; infinity for a miss
  Vec3<Real> normal;
  Real height;  // of the chord's end over the tangent plane
};
using Touch = TouchOf<float>;

/// The fraction of `travel` after which `start` is first within `radius` of the origin, or infinity.
/// It works from the closest approach, which stays accurate for a small ball and a long chord.
template <class Real>
SPINDRIFT_PORTABLE Real entry_to_ball(Vec3<Real> start, Vec3<Real> travel, float radius) {
  const Real inverse = 1 / dot_add(travel, travel, kTiny * kTiny);
  const Real closest = -dot(start, travel) * inverse;
  const Vec3<Real> miss = mul_add(travel, closest, start);
  const Real spare = dot_add(-miss, miss, radius * radius);
  const Real entry = greater(closest - sqrtf(greater(spare * inverse, 0.0F)), 0.0F);
  const Real from_outside = choose((lesser(spare, closest) > 0) & (entry <= 1), entry, kInfinity);
  return choose(dot(start, start) < radius * radius, 0, from_outside);
}

template <class Real>
SPINDRIFT_PORTABLE TouchOf<Real> sweep_ball(Vec3<Real> centre, float radius, Vec3<Real> from, Vec3<Real> to) {
  const Real fraction = entry_to_ball(from - centre, to - from, radius);
  // The nudge gives the very centre a way out.
  const Vec3<Real> normal =
      direction_of(mul_add(to - from, lesser(fraction, 1.0F), from - centre) + vec3(0, 1e-12F, 0));
  const Real height = dot_add(normal, to - centre, -radius);
  return {choose(height < 0, fraction, kInfinity), normal, height};
}

/// Whether a chord may come within `radius` of a convex core, given its ends' offsets from that. A point of the chord
/// can be nearer than both ends, but by no more than this allows.
template <class Real>
SPINDRIFT_PORTABLE Bool<Real> may_reach(Vec3<Real> start, Vec3<Real> end, Vec3<Real> travel, float radius) {
  return lesser(dot(start, start), dot(end, end)) < mul_add(dot(travel, travel), 0.25F, radius * radius);
}

struct Ball {
  vec3 centre;
  float radius;

  SPINDRIFT_PORTABLE void place(const Pose& pose) { centre = pose.position; }
  SPINDRIFT_PORTABLE Box bounds() const { return Box::at(centre).grown(radius); }
  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> is_near(Vec3<Real> from, Vec3<Real> to) const {
    return may_reach(from - centre, to - centre, to - from, radius);
  }
  template <class Real>
  SPINDRIFT_PORTABLE TouchOf<Real> sweep(Vec3<Real> from, Vec3<Real> to) const {
    return sweep_ball<Real>(centre, radius, from, to);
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
  SPINDRIFT_PORTABLE Box bounds() const { return Box::at(centre).grown(magnitudes(axis) * half_length + radius); }
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> nearest_on_axis(Vec3<Real> point) const {
    return mul_add(axis, clamped(dot(point - centre, axis), -half_length, half_length), centre);
  }
  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> is_near(Vec3<Real> from, Vec3<Real> to) const {
    return may_reach(from - nearest_on_axis(from), to - nearest_on_axis(to), to - from, radius);
  }
  template <class Real>
  SPINDRIFT_PORTABLE TouchOf<Real> sweep(Vec3<Real> from, Vec3<Real> to) const {
    // Where the chord enters the endless cylinder decides which of the capsule's balls it can hit first.
    const Real entry = entry_to_ball(cross(axis, from - centre), cross(axis, to - from), radius);
    return sweep_ball(nearest_on_axis(mul_add(to - from, lesser(entry, 1.0F), from)), radius, from, to);
  }
};

}  // namespace spindrift::kernels

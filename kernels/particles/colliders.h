// The shapes that particles bounce off. Each has `place`, which moves it from its own frame to a pose;
// `is_near`, a cheap test that passes every chord that could touch it; and `sweep`, the exact one.
#pragma once

#include "kernels/maths/track.h"
#include "kernels/one_of.h"

namespace spindrift::kernels {

/// Where a chord first meets a surface. One that starts inside meets the nearest surface at once.
struct Touch {
  float fraction;  // of the chord; infinity for a miss
  vec3 normal;
  float height;  // of the chord's end over the tangent plane
};

/// Solid on the side away from the normal.
struct HalfSpace {
  vec3 normal;
  float offset;

  SPINDRIFT_PORTABLE void place(const Pose& pose) {
    normal = pose.rotation.turn(normal);
    offset -= dot(normal, pose.position);
  }
  SPINDRIFT_PORTABLE bool is_near(vec3 /*from*/, vec3 to) const { return dot_add(normal, to, offset) < 0; }
  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to) const {
    const float start = greater(dot_add(normal, from, offset), 0.0F);
    const float end = dot_add(normal, to, offset);
    const float fraction = start / greater(start - end, kTiny);
    return {end < 0 ? fraction : kInfinity, normal, end};
  }
};

/// The fraction of `travel` after which `start` is first within `radius` of the origin, or infinity.
/// It works from the closest approach, which keeps a small ball sharp against a long chord.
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

/// What a solid box and a container share.
struct BoxFrame {
  vec3 half_size;
  vec3 centre{};
  Rotation rotation{};

  SPINDRIFT_PORTABLE void place(const Pose& pose) {
    centre = pose.position + pose.rotation.turn(centre);
    rotation = pose.rotation;
  }
  SPINDRIFT_PORTABLE vec3 local(vec3 point) const { return rotation.turn_back(point - centre); }

  /// The `touch` of the axis whose score is highest.
  SPINDRIFT_PORTABLE static Touch best(vec3 score, const Touch& x, const Touch& y, const Touch& z) {
    return choose(greater(score.x, score.y) >= score.z, choose(score.x >= score.y, x, y), z);
  }
};

struct SolidBox : BoxFrame {
  SPINDRIFT_PORTABLE bool is_near(vec3 from, vec3 to) const {
    const vec3 start = local(from);
    const vec3 end = local(to);
    const vec3 gap = magnitudes(start + end) - magnitudes(end - start) - 2.0F * half_size;
    return greater(greater(gap.x, gap.y), gap.z) < 0;
  }

  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to) const {
    const vec3 start = local(from);
    const vec3 end = local(to);
    const vec3 side(sign_of(start.x), sign_of(start.y), sign_of(start.z));
    const vec3 start_height = start * side - half_size;
    const vec3 end_height = end * side - half_size;
    const vec3 fall = start_height - end_height;
    const vec3 pace =
        1.0F / vec3(greater(fabsf(fall.x), kTiny), greater(fabsf(fall.y), kTiny), greater(fabsf(fall.z), kTiny));
    // A slab that the chord starts in scores below zero, by its depth: from inside, the nearest face wins.
    const auto enters = [](float height, float rate) { return height < 0 ? height : height * rate; };
    const vec3 entry(enters(start_height.x, pace.x), enters(start_height.y, pace.y), enters(start_height.z, pace.z));
    const vec3 exit = (half_size + magnitudes(start) * vec3(sign_of(fall.x), sign_of(fall.y), sign_of(fall.z))) * pace;
    Touch touch = best(entry, {entry.x, rotation.x * side.x, end_height.x},
                       {entry.y, rotation.y * side.y, end_height.y}, {entry.z, rotation.z * side.z, end_height.z});
    const bool hits = (touch.height < 0) & (touch.fraction <= lesser(lesser(exit.x, exit.y), lesser(exit.z, 1.0F)));
    touch.fraction = hits ? greater(touch.fraction, 0.0F) : kInfinity;
    return touch;
  }
};

/// Keeps particles in.
struct Container : BoxFrame {
  SPINDRIFT_PORTABLE bool is_near(vec3 /*from*/, vec3 to) const {
    const vec3 room = half_size - magnitudes(local(to));
    return lesser(lesser(room.x, room.y), room.z) < 0;
  }

  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to) const {
    const vec3 start = local(from);
    const vec3 end = local(to);
    const auto wall = [](float first, float last, float half, vec3 axis) {
      const float side = sign_of(last);
      const float start_room = greater(half - first * side, 0.0F);
      const float end_room = half - last * side;
      const float fraction = start_room / greater(start_room - end_room, kTiny);
      return Touch{end_room < 0 ? fraction : kInfinity, axis * -side, end_room};
    };
    const Touch x = wall(start.x, end.x, half_size.x, rotation.x);
    const Touch y = wall(start.y, end.y, half_size.y, rotation.y);
    const Touch z = wall(start.z, end.z, half_size.z, rotation.z);
    return best(-vec3(x.fraction, y.fraction, z.fraction), x, y, z);
  }
};

struct Surface {
  float bounce = 0;
  float friction = 0;
  bool kills = false;
  bool is_horizon = false;  // falling in is a death, but no collision
  bool moves = false;
};

struct MeshShell;

struct alignas(16) Collider {
  OneOf<HalfSpace, Ball, SolidBox, Container, Capsule> shape;
  Surface surface{};
  vec3 extent{};                    // how far the shape reaches from the origin, which sets its rounding error
  Pose pose;                        // at the end of the step
  const MeshShell* mesh = nullptr;  // if there is one, the shape is only a box round it
  Stance earlier;                   // of a mesh, at the start of the step
};

}  // namespace spindrift::kernels

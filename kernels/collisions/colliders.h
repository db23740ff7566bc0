// The shapes that particles bounce off. Each has `place`, which moves it from its own frame to a pose;
// `is_near`, a cheap, conservative test of whether a chord could touch it; and `sweep`, the exact test.
#pragma once

#include "kernels/geometry/sweeps.h"
#include "kernels/maths/one_of.h"

namespace spindrift::kernels {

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
    // If the chord starts inside a slab, its score is minus the depth, so from inside the box the nearest face wins.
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
    const vec3 gap = half_size - magnitudes(local(to));
    return lesser(lesser(gap.x, gap.y), gap.z) < 0;
  }

  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to) const {
    const vec3 start = local(from);
    const vec3 end = local(to);
    const auto wall = [](float first, float last, float half, vec3 axis) {
      const float side = sign_of(last);
      const float start_gap = greater(half - first * side, 0.0F);
      const float end_gap = half - last * side;
      const float fraction = start_gap / greater(start_gap - end_gap, kTiny);
      return Touch{end_gap < 0 ? fraction : kInfinity, axis * -side, end_gap};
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
  const MeshShell* mesh = nullptr;  // if set, `shape` is only its bounding box
  RigidTransform earlier;           // of a mesh, at the start of the step
};

/// A collider as the scene describes it.
struct ColliderSource {
  Collider collider;  // in its own frame
  Path path;

  /// The collider, posed for the step from `start` to `end`.
  SPINDRIFT_PORTABLE Collider over(double start, double end) const {
    Collider placed = collider;
    placed.pose = path.over(start, end);
    if (placed.mesh != nullptr) placed.earlier = path.before(start, end);
    placed.extent += magnitudes(placed.pose.position);
    placed.shape.visit([&](auto& shape) { shape.place(placed.pose); });
    return placed;
  }
};

}  // namespace spindrift::kernels

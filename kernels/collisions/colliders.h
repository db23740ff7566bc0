// The shapes that particles bounce off. Each has `place`, which moves it from its own frame to a pose; `bounds`;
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
  SPINDRIFT_PORTABLE static Box bounds() { return Box::everything(); }
  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> is_near(Vec3<Real> /*from*/, Vec3<Real> to) const {
    return dot_add(normal, to, offset) < 0;
  }
  template <class Real>
  SPINDRIFT_PORTABLE TouchOf<Real> sweep(Vec3<Real> from, Vec3<Real> to) const {
    const Real start = greater(dot_add(normal, from, offset), 0.0F);
    const Real end = dot_add(normal, to, offset);
    return {choose(end < 0, start / greater(start - end, kTiny), kInfinity), normal, end};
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
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> local(Vec3<Real> point) const {
    return rotation.turn_back(point - centre);
  }

  /// The `touch` of the axis whose score is highest.
  template <class Real>
  SPINDRIFT_PORTABLE static TouchOf<Real> best(Vec3<Real> score, const TouchOf<Real>& x, const TouchOf<Real>& y,
                                               const TouchOf<Real>& z) {
    return choose(greater(score.x, score.y) >= score.z, choose(score.x >= score.y, x, y), z);
  }
};

struct SolidBox : BoxFrame {
  SPINDRIFT_PORTABLE Box bounds() const {
    return Box::at(centre).grown(magnitudes(rotation.x) * half_size.x + magnitudes(rotation.y) * half_size.y +
                                 magnitudes(rotation.z) * half_size.z);
  }

  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> is_near(Vec3<Real> from, Vec3<Real> to) const {
    const Vec3<Real> start = local(from);
    const Vec3<Real> end = local(to);
    return greatest_of(magnitudes(start + end) - magnitudes(end - start) - 2.0F * half_size) < 0;
  }

  template <class Real>
  SPINDRIFT_PORTABLE TouchOf<Real> sweep(Vec3<Real> from, Vec3<Real> to) const {
    const auto signs = [](Vec3<Real> way) { return Vec3<Real>(sign_of(way.x), sign_of(way.y), sign_of(way.z)); };
    const Vec3<Real> start = local(from);
    const Vec3<Real> side = signs(start);
    const Vec3<Real> start_height = start * side - half_size;
    const Vec3<Real> end_height = local(to) * side - half_size;
    const Vec3<Real> fall = start_height - end_height;
    const Vec3<Real> pace =
        1.0F / Vec3<Real>(greater(fabsf(fall.x), kTiny), greater(fabsf(fall.y), kTiny), greater(fabsf(fall.z), kTiny));
    // If the chord starts inside a slab, its score is minus the depth, so from inside the box the nearest face wins.
    const Vec3<Real> entry =
        start_height.with(pace, [](Real height, Real rate) { return choose(height < 0, height, height * rate); });
    const Vec3<Real> exit = (half_size + magnitudes(start) * signs(fall)) * pace;
    TouchOf<Real> touch =
        best<Real>(entry, {entry.x, rotation.x * side.x, end_height.x}, {entry.y, rotation.y * side.y, end_height.y},
                   {entry.z, rotation.z * side.z, end_height.z});
    const Real last = lesser(lesser(exit.x, exit.y), lesser(exit.z, 1.0F));
    touch.fraction = choose((touch.height < 0) & (touch.fraction <= last), greater(touch.fraction, 0.0F), kInfinity);
    return touch;
  }
};

/// Keeps particles in.
struct Container : BoxFrame {
  SPINDRIFT_PORTABLE static Box bounds() { return Box::everything(); }

  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> is_near(Vec3<Real> /*from*/, Vec3<Real> to) const {
    return least_of(half_size - magnitudes(local(to))) < 0;
  }

  template <class Real>
  SPINDRIFT_PORTABLE TouchOf<Real> sweep(Vec3<Real> from, Vec3<Real> to) const {
    const Vec3<Real> start = local(from);
    const Vec3<Real> end = local(to);
    const auto wall = [](Real first, Real last, float half, vec3 axis) {
      const Real side = sign_of(last);
      const Real start_gap = greater(half - first * side, 0.0F);
      const Real end_gap = half - last * side;
      const Real fraction = start_gap / greater(start_gap - end_gap, kTiny);
      return TouchOf<Real>{choose(end_gap < 0, fraction, kInfinity), axis * -side, end_gap};
    };
    const TouchOf<Real> x = wall(start.x, end.x, half_size.x, rotation.x);
    const TouchOf<Real> y = wall(start.y, end.y, half_size.y, rotation.y);
    const TouchOf<Real> z = wall(start.z, end.z, half_size.z, rotation.z);
    return best(-Vec3<Real>(x.fraction, y.fraction, z.fraction), x, y, z);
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
  Box bounds{};                     // of all that it passes through in the step
  float bend = 0;                   // how far its turning can bend a chord towards it, for each metre of the chord

  SPINDRIFT_PORTABLE bool is_still_plane() const { return shape.holds<HalfSpace>() && !surface.moves; }

  /// Conservative, for chords in a box that is already `with_rounding`.
  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> may_meet(const BoxOf<Real>& chords) const {
    return chords.bent(bend).meets(bounds);
  }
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
    placed.shape.visit([&](auto& shape) {
      shape.place(placed.pose);
      placed.bounds = shape.bounds();
    });
    const auto seconds = static_cast<float>(end - start);
    placed.bend = bend_for(length(placed.pose.angular_velocity) * seconds);
    if (placed.bend > 0) placed.bounds = Box::at(placed.pose.position).grown(reach());
    placed.bounds = placed.bounds.grown(length(placed.pose.velocity) * seconds).with_rounding();
    return placed;
  }

  /// How far the shape reaches from its origin, whichever way it is turned.
  SPINDRIFT_PORTABLE float reach() const {
    Box own{};
    Collider still = collider;
    still.shape.visit([&](auto& shape) {
      shape.place({});
      own = shape.bounds();
    });
    return own.reach();
  }

  /// Seen from a collider that turns, each point of a chord moves square to the way to its origin, and so no nearer.
  /// What is left is the turn of the chord itself, which is greatest at its middle.
  SPINDRIFT_PORTABLE static float bend_for(float radians) { return radians / 4; }
};

}  // namespace spindrift::kernels

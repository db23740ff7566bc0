// Animated values: keys joined by straight lines, and the poses that they drive.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

struct Key {
  double time;  // s
  vec3 value;   // a single number is in x
};

struct Track {
  struct Sample {
    vec3 value;
    vec3 slope;  // change per second
  };

  vec3 constant{};  // where there are no keys
  Span<const Key> keys;
  bool loops = false;

  SPINDRIFT_PORTABLE bool animated() const { return keys.size > 0; }

  SPINDRIFT_SELDOM Sample at(double time) const {
    if (!animated()) return {constant, vec3(0)};
    const double period = keys.back().time - keys[0].time;
    if (loops && period > 0) time = keys[0].time + period * fraction_of((time - keys[0].time) / period);
    if (time < keys[0].time) return {keys[0].value, vec3(0)};
    if (time >= keys.back().time) return {keys.back().value, vec3(0)};
    const int index = keys.last_that([time](const Key& key) { return key.time <= time; });
    const Key& before = keys[index];
    const Key& after = keys[index + 1];
    const dvec3 slope = (dvec3(after.value) - dvec3(before.value)) / (after.time - before.time);
    return {vec3(dvec3(before.value) + slope * (time - before.time)), vec3(slope)};
  }
};

/// A rotation, as the images of the three axes.
struct Rotation {
  vec3 x{1, 0, 0};
  vec3 y{0, 1, 0};
  vec3 z{0, 0, 1};

  /// Degrees about X, then Y, then Z, all fixed axes.
  SPINDRIFT_PORTABLE static Rotation from_degrees(vec3 degrees) {
    const vec2 a = on_circle(degrees.x / 360);
    const vec2 b = on_circle(degrees.y / 360);
    const vec2 c = on_circle(degrees.z / 360);
    const vec3 y(-c.y, c.x, 0);
    const vec3 z(b.y * c.x, b.y * c.y, b.x);
    return {{b.x * c.x, b.x * c.y, -b.y}, y * a.x + z * a.y, z * a.x - y * a.y};
  }

  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> turn(const Vec3<Real>& v) const {
    return mul_add(z, v.z, mul_add(y, v.y, x * v.x));
  }
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> turn_back(const Vec3<Real>& v) const {
    return {dot(x, v), dot(y, v), dot(z, v)};
  }
};

/// Where a rigid body is, and how it moves.
struct Pose {
  vec3 position{};
  Rotation rotation;
  vec3 velocity{};
  vec3 angular_velocity{};  // rad/s

  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> velocity_at(const Vec3<Real>& point) const {
    return velocity + cross(angular_velocity, point - position);
  }
};

/// Where a rigid body is.
struct RigidTransform {
  vec3 position{};
  Rotation rotation;
};

struct Path {
  Track position;
  Track rotation;  // degrees

  SPINDRIFT_PORTABLE bool animated() const { return position.animated() || rotation.animated(); }

  SPINDRIFT_PORTABLE Pose at(double time) const { return pose(position.at(time), rotation.at(time)); }

  /// The pose at `end`, moving at the mean rate since `start`, so that a sweep covers the whole way
  /// even when a key falls between the two.
  SPINDRIFT_PORTABLE Pose over(double start, double end) const {
    return pose(mean_motion(position, start, end), mean_motion(rotation, start, end));
  }

  /// The pose that the body's motion to `end` starts from: the one at `start`, less the jump if a looping track wraps.
  SPINDRIFT_PORTABLE RigidTransform before(double start, double end) const {
    const auto value_of = [&](const Track& track, float whole_turn) {
      if (!wraps(track, start, end)) return track.at(start).value;
      vec3 gap = track.keys.back().value - track.keys[0].value;
      if (whole_turn > 0)
        gap -= whole_turn * vec3(rintf(gap.x / whole_turn), rintf(gap.y / whole_turn), rintf(gap.z / whole_turn));
      return track.at(start).value - gap;
    };
    return {value_of(position, 0), Rotation::from_degrees(value_of(rotation, 360))};
  }

 private:
  SPINDRIFT_PORTABLE static bool wraps(const Track& track, double start, double end) {
    if (!track.loops) return false;
    const double first_key = track.keys[0].time;
    const double period = track.keys.back().time - first_key;
    return floor((start - first_key) / period) != floor((end - first_key) / period);
  }

  SPINDRIFT_PORTABLE static Track::Sample mean_motion(const Track& track, double start, double end) {
    const Track::Sample last = track.at(end);
    // A looping track jumps if its ends differ, and the jump must not count as motion.
    if (wraps(track, start, end)) return last;
    return {last.value, (last.value - track.at(start).value) / static_cast<float>(end - start)};
  }

  SPINDRIFT_PORTABLE static Pose pose(const Track::Sample& place, const Track::Sample& angles) {
    const Rotation turned = Rotation::from_degrees(angles.value);
    const vec2 about_z = on_circle(angles.value.z / 360);
    const vec3 rates = angles.slope * (kTau / 360);
    return {place.value, turned, place.slope,
            turned.x * rates.x + vec3(-about_z.y, about_z.x, 0) * rates.y + vec3(0, 0, rates.z)};
  }
};

}  // namespace spindrift::kernels

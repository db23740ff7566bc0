#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// A box along the axes.
template <class Real>
struct alignas(sizeof(Real) < 8 ? 8 : alignof(Real)) BoxOf {
  Vec3<Real> low;
  Vec3<Real> high;

  SPINDRIFT_PORTABLE static BoxOf empty() { return {vec3(kInfinity), vec3(-kInfinity)}; }
  SPINDRIFT_PORTABLE static BoxOf everything() { return {vec3(-kInfinity), vec3(kInfinity)}; }
  SPINDRIFT_PORTABLE static BoxOf at(Vec3<Real> point) { return {point, point}; }

  /// Round the points of the lanes that share this thread. It leaves out a coordinate that is NaN.
  SPINDRIFT_PORTABLE static BoxOf round(const auto&... points) {
    return {fold(Least{}, vec3(kInfinity), points...), fold(Greatest{}, vec3(-kInfinity), points...)};
  }

  SPINDRIFT_PORTABLE BoxOf joined(const BoxOf& other) const {
    return {low.with(other.low, Least{}), high.with(other.high, Greatest{})};
  }
  SPINDRIFT_PORTABLE BoxOf grown(auto margin) const { return {low - margin, high + margin}; }
  /// Holds the chords of this box once each is bent aside by that share of its length.
  SPINDRIFT_PORTABLE BoxOf bent(float share) const { return grown(span() * share); }
  /// Grown by far more than the rounding error of any test on points in it.
  SPINDRIFT_PORTABLE BoxOf with_rounding() const {
    return grown(greatest_of(magnitudes(low) + magnitudes(high)) * 0x1p-14F);
  }

  /// How far its farthest corner is from the origin.
  SPINDRIFT_PORTABLE Real reach() const { return length(magnitudes(low).with(magnitudes(high), Greatest{})); }
  /// No two of its points are farther apart than this.
  SPINDRIFT_PORTABLE Real span() const { return (high.x - low.x) + (high.y - low.y) + (high.z - low.z); }
  /// Conservative: a NaN keeps no two boxes apart.
  SPINDRIFT_PORTABLE Bool<Real> meets(const BoxOf<float>& other) const {
    return !((low.x > other.high.x) | (low.y > other.high.y) | (low.z > other.high.z) | (high.x < other.low.x) |
             (high.y < other.low.y) | (high.z < other.low.z));
  }

 private:
  struct Least {
    SPINDRIFT_PORTABLE auto operator()(auto a, auto b) const { return lesser(a, b); }
  };
  struct Greatest {
    SPINDRIFT_PORTABLE auto operator()(auto a, auto b) const { return greater(a, b); }
  };
};
using Box = BoxOf<float>;

}  // namespace spindrift::kernels

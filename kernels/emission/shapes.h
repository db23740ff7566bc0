// Where in an emitter a particle is born. Each shape maps random numbers to a point, evenly by volume,
// area or length, with no rejection sampling, so that lanes do not diverge. One with `kLooksUp` searches a
// table or divides an id, and takes one lane at a time.
#pragma once

#include "kernels/maths/one_of.h"
#include "kernels/maths/random.h"

namespace spindrift::kernels {

/// One particle's random numbers for its shape.
template <class Real>
struct ShapeRandomOf {
  RandomOf<Real> generator;
  Like<Real, uint64_t> id;

  SPINDRIFT_PORTABLE Real operator[](int component) const { return generator.uniform(RandomStream::shape, component); }
  SPINDRIFT_PORTABLE Vec3<Real> centred() const { return Vec3<Real>((*this)[0], (*this)[1], (*this)[2]) - 0.5F; }
  /// The largest of three uniform numbers is distributed as the cube root of one, which suits a radius in a solid.
  SPINDRIFT_PORTABLE Real largest_of_three() const { return greater(greater((*this)[2], (*this)[3]), (*this)[4]); }
  /// A uniform number with twice the bits, since one float is too coarse to choose fairly among a million facets.
  SPINDRIFT_PORTABLE double fine_share() const { return (*this)[2] + (*this)[3] * 0x1p-23; }
};
using ShapeRandom = ShapeRandomOf<float>;

template <class Real>
struct SpotOf {
  Vec3<Real> position;
  Vec3<Real> outward;  // of any length; the direction of `radial_speed`
};
using Spot = SpotOf<float>;

/// A point is a sphere with no radius.
struct SphereShape {
  float radius;
  bool shell;

  template <class Real>
  SPINDRIFT_PORTABLE SpotOf<Real> pick(const ShapeRandomOf<Real>& random) const {
    const Vec3<Real> outward = on_sphere(random[0], random[1]);
    return {outward * choose(shell, radius, radius * random.largest_of_three()), outward};
  }
};

/// A line is a box with only a length.
struct BoxShape {
  vec3 size;
  vec2 face_shares;  // cumulative shares of the area: the X faces, then the X and Y faces
  bool shell;

  template <class Real>
  SPINDRIFT_PORTABLE SpotOf<Real> pick(const ShapeRandomOf<Real>& random) const {
    Vec3<Real> unit = random.centred();
    if (shell) {
      const Real face = random[3];
      unit.x = choose(face < face_shares.x, 0.5F * sign_of(unit.x), unit.x);
      unit.y = choose((face >= face_shares.x) & (face < face_shares.y), 0.5F * sign_of(unit.y), unit.y);
      unit.z = choose(face >= face_shares.y, 0.5F * sign_of(unit.z), unit.z);
    }
    return {unit * size, unit * size};
  }
};

/// Lies in the XZ plane.
struct DiscShape {
  float radius;
  float hole_share;  // of the area; 1 leaves the rim

  template <class Real>
  SPINDRIFT_PORTABLE SpotOf<Real> pick(const ShapeRandomOf<Real>& random) const {
    const Vec2<Real> around = on_circle(random[0]);
    const Vec3<Real> outward(around.x, 0, around.y);
    return {outward * (radius * sqrtf(mul_add(random[1], 1 - hole_share, hole_share))), outward};
  }
};

/// Tip down, opening along Y. Outward is away from the tip.
struct ConeShape {
  float radius;
  float height;
  bool shell;

  template <class Real>
  SPINDRIFT_PORTABLE SpotOf<Real> pick(const ShapeRandomOf<Real>& random) const {
    const Real root = sqrtf(random[1]);
    const Vec2<Real> across = on_circle(random[0]) * choose(shell, radius, radius * root);
    const Vec3<Real> ray(across.x, height, across.y);
    return {mul_add(ray, choose(shell, root, random.largest_of_three()), vec3(0, -0.5F * height, 0)), ray};
  }
};

/// Round Y. Outward is away from the middle of the tube.
struct TorusShape {
  float radius;
  float tube_radius;
  bool shell;

  template <class Real>
  SPINDRIFT_PORTABLE SpotOf<Real> pick(const ShapeRandomOf<Real>& random) const {
    const Real reach = choose(shell, tube_radius, tube_radius * sqrtf(random[2]));
    Vec2<Real> section = on_circle(random[1]);
    // The outer half of the tube is larger than the inner. Mirroring the point with these odds corrects for that
    // exactly.
    section.x *= choose(2 * radius * random[3] < mul_add(section.x, reach, radius), 1.0F, -1.0F);
    const Vec2<Real> around = on_circle(random[0]);
    const Vec3<Real> outward(around.x * section.x, section.y, around.y * section.x);
    return {mul_add(outward, reach, Vec3<Real>(around.x, 0, around.y) * radius), outward};
  }
};

/// Ids fill X, then Y, then Z, and then start again.
struct GridShape {
  static constexpr bool kLooksUp = true;

  ivec3 counts;
  float spacing;
  float jitter;

  SPINDRIFT_PORTABLE Spot pick(const ShapeRandom& random) const {
    const auto cells = static_cast<uint32_t>(counts.x * counts.y * counts.z);
    const auto cell = static_cast<int>(random.id % cells);
    const int row = cell / counts.x;
    const vec3 place(ivec3(cell % counts.x, row % counts.y, row / counts.y));
    const vec3 position = mul_add(random.centred(), 2 * jitter, (place - 0.5F * vec3(counts - 1)) * spacing);
    return {position, position};
  }
};

/// The surface of a mesh. Outward is the face's normal.
struct MeshShape {
  static constexpr bool kLooksUp = true;

  struct Facet {
    vec3 corner;
    vec3 first_edge;
    vec3 second_edge;
  };

  struct Place {
    int facet;
    vec2 along;  // barycentric coordinates along the facet's two edges
  };

  Span<const double> shares;  // for each facet, the share of the total area that comes before it
  const Facet* facets;

  SPINDRIFT_PORTABLE Place locate(const ShapeRandom& random) const {
    const bool folds = random[0] + random[1] > 1;
    return {shares.last_that([share = random.fine_share()](double before) { return before <= share; }),
            {folds ? 1 - random[0] : random[0], folds ? 1 - random[1] : random[1]}};
  }

  SPINDRIFT_PORTABLE Spot pick(const ShapeRandom& random) const {
    const Place place = locate(random);
    const Facet facet = facets[place.facet];
    return {mul_add(facet.second_edge, place.along.y, mul_add(facet.first_edge, place.along.x, facet.corner)),
            cross(facet.first_edge, facet.second_edge)};
  }
};

/// A point cloud. Births pick a point at random or, with `in_order`, take each in turn.
struct PointsShape {
  static constexpr bool kLooksUp = true;

  Span<const Spot> points;
  bool in_order;

  SPINDRIFT_PORTABLE int locate(const ShapeRandom& random) const {
    return static_cast<int>(in_order ? static_cast<int64_t>(random.id % points.size)
                                     : static_cast<int64_t>(random.fine_share() * points.size));
  }
  SPINDRIFT_PORTABLE Spot pick(const ShapeRandom& random) const { return points[locate(random)]; }
};

using Shape = OneOf<SphereShape, BoxShape, DiscShape, ConeShape, TorusShape, GridShape, MeshShape, PointsShape>;

/// Turns `velocity` to a direction spread evenly within a cone. `cap` is 1 - cos of the half angle.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> scatter(Vec3<Real> velocity, float cap, Real u, Real v) {
  const Real drop = cap * u;
  const Vec2<Real> sideways = on_circle(v) * sqrtf(drop * (2 - drop));
  const Bool<Real> upright = fabsf(velocity.y) > fabsf(velocity.x);
  const Vec3<Real> side = direction_of(cross(velocity, choose(upright, vec3(1, 0, 0), vec3(0, 1, 0))));
  return mul_add(side, sideways.x * length(velocity),
                 mul_add(cross(velocity, side), sideways.y, velocity * (1 - drop)));
}

}  // namespace spindrift::kernels

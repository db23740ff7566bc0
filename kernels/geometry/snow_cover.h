// How much of the snow reaches each vertex of a mesh, past whatever shelters it. One item for each vertex.
#pragma once

#include "kernels/device/native.h"
#include "kernels/geometry/normals.h"
#include "kernels/geometry/triangle_tree.h"

namespace spindrift::kernels {

/// Rays go towards the snow in a narrow cone, which softens the edge of a shelter.
constexpr int kSnowRays = 7;
constexpr float kSnowSpread = 0.05F;  // the tangent of its half angle

/// A mesh that may shelter another from the snow. A constant scale is baked into `tree`, and an animated one is in
/// `placement`.
struct Roof {
  TriangleTree tree;
  Placement placement;
};

/// Clears the bit of each ray that one roof stops.
struct CastShelter {
  static constexpr bool kHasLongItems = true;

  VectorPlanes rest_positions;
  VectorPlanes shared_normals;
  Placement placement;
  vec3 direction;
  Roof roof;
  uint8_t* open_rays;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    const Placement& frame = roof.placement;
    const auto turned = [&](const auto& way) { return frame.rotation.turn_back(way) / frame.scale; };
    const vec3 position = placement.place(rest_positions[vertex]);
    const vec3 local = turned(position - frame.position);
    const float distance = length(local) + roof.tree.reach;
    const float thickness = (distance + length(turned(position)) / 4) * kLeastThickness;
    // Start the rays just off the surface, so that a vertex is not sheltered by its own faces.
    const vec3 off = direction_of(turned(mul_add(direction, 2, placement.rotation.turn(shared_normals[vertex]))));
    const vec3 from = mul_add(off, 4 * thickness, local);

    const vec3 side = direction_of(cross(direction, fabsf(direction.y) > 0.5F ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    uint32_t open = open_rays[vertex];
    using Real = NativeReal;
    for (int first = 0; first < kSnowRays; first += kNativeLanes) {
      const Int<Real> ray = lane_numbers() + first;
      const Uint<Real> bit = Uint<Real>(1U) << convert<uint32_t>(ray);
      const Bool<Real> is_open = (ray < kSnowRays) & ((bit & open) != 0U);
      if (!any(is_open)) continue;
      const Vec2<Real> aside = on_circle(convert<float>(ray) / (kSnowRays - 1)) * choose(ray == 0, 0, kSnowSpread);
      const Vec3<Real> way = direction_of(turned(direction + side * aside.x + cross(direction, side) * aside.y));
      const Bool<Real> is_clear = roof.tree.are_clear<Real>(is_open, from, mul_add(way, distance, from), thickness);
      open -= sum_of_lanes(choose(is_open & !is_clear, bit, 0U));
    }
    open_rays[vertex] = static_cast<uint8_t>(open);
  }
};

struct MeasureExposure {
  const uint8_t* open_rays;
  float* exposures;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    int open = 0;
    for (int ray = 0; ray < kSnowRays; ++ray) open += open_rays[vertex] >> ray & 1;
    exposures[vertex] = static_cast<float>(open) / kSnowRays;
  }
};

}  // namespace spindrift::kernels

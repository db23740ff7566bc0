// The built-in meshes. They affect the simulation's state, so they use the kernels' deterministic `on_circle`, which
// also closes a circle exactly.

#include <algorithm>

#include "host/geometry/topology.h"
#include "kernels/maths/arithmetic.h"

namespace spindrift {
namespace {

using kernels::on_circle;

/// A point of an outline that is turned about Y: each is (distance from the axis, height).
struct Profile {
  vec2 position;
  vec2 normal;
};

/// Adds a grid of the vertices that `surface(u, v)` gives.
void add_patch(Geometry& geometry, int columns, int rows, auto surface) {
  const auto first = static_cast<uint32_t>(geometry.vertices.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      geometry.vertices.push_back(surface(static_cast<float>(column) / columns, static_cast<float>(row) / rows));
    }
  }
  const auto add_unless_pinched = [&](uint32_t a, uint32_t b, uint32_t c) {
    if (geometry.vertices[a].position != geometry.vertices[b].position) geometry.triangles.emplace_back(a, b, c);
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const uint32_t low = first + row * (columns + 1) + column;
      const uint32_t high = low + columns + 1;
      add_unless_pinched(low, low + 1, high + 1);
      add_unless_pinched(high + 1, high, low);
    }
  }
}

void add_square(Geometry& geometry, int segments, vec3 right, vec3 up, float distance) {
  const vec3 normal = kernels::cross<float, float>(right, up);
  // Counted from the middle, so that two sides that run opposite ways along an edge agree on its points.
  const auto centred = [count = static_cast<float>(segments)](float share) {
    return (std::round(share * count) - count / 2) / count;
  };
  add_patch(geometry, segments, segments, [&](float u, float v) {
    return Vertex{right * centred(u) + up * centred(v) + normal * distance, normal, {u, v}};
  });
}

/// The middle of the image faces +Z.
void add_lathe(Geometry& geometry, int around, int along, auto outline) {
  add_patch(geometry, around, along, [&](float u, float v) {
    const vec2 turn = -on_circle(u);
    const auto turned = [&](vec2 flat) { return vec3(flat.x * turn.y, flat.y, flat.x * turn.x); };
    const Profile profile = outline(v);
    return Vertex{turned(profile.position), turned(profile.normal), {u, v}};
  });
}

void add_band(Geometry& geometry, int around, int along, vec2 from, vec2 to) {
  const vec2 normal = kernels::vec2(kernels::direction_of<float>({to.y - from.y, from.x - to.x, 0}));
  add_lathe(geometry, around, along, [&](float v) { return Profile{from + (to - from) * v, normal}; });
}

}  // namespace

Geometry make_primitive(Primitive primitive, std::optional<int> segments) {
  const int flat = segments.value_or(1);
  const int around = std::max(segments.value_or(48), 3);
  const int along = std::max(around / 2, 3);
  const vec3 x(1, 0, 0);
  const vec3 y(0, 1, 0);
  const vec3 z(0, 0, 1);
  Geometry geometry;
  switch (primitive) {
    case Primitive::quad:
      add_square(geometry, flat, x, y, 0);
      break;
    case Primitive::plane:
      add_square(geometry, flat, x, -z, 0);
      break;
    case Primitive::cube:
      for (const vec3 right : {x, -z, -x, z}) add_square(geometry, flat, right, y, 0.5F);
      for (const vec3 up : {-z, z}) add_square(geometry, flat, x, up, 0.5F);
      break;
    case Primitive::sphere:
      add_lathe(geometry, around, along,
                [](float v) { return Profile{0.5F * on_circle(v / 2 - 0.25F), on_circle(v / 2 - 0.25F)}; });
      break;
    case Primitive::cylinder:
      add_band(geometry, around, 1, {0, -0.5F}, {0.5F, -0.5F});
      add_band(geometry, around, along, {0.5F, -0.5F}, {0.5F, 0.5F});
      add_band(geometry, around, 1, {0.5F, 0.5F}, {0, 0.5F});
      break;
    case Primitive::cone:
      add_band(geometry, around, 1, {0, -0.5F}, {0.5F, -0.5F});
      add_band(geometry, around, along, {0.5F, -0.5F}, {0, 0.5F});
      break;
    case Primitive::torus:
      add_lathe(geometry, around, along,
                [](float v) { return Profile{vec2(0.375F, 0) - 0.125F * on_circle(v), -on_circle(v)}; });
      break;
  }
  weld(geometry);
  geometry.parts = {{0, geometry.triangles.size(), {}}};
  return geometry;
}

}  // namespace spindrift

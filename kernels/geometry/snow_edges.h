// Rounds off the snow on a mesh that has been divided for `detail`. There the swelling would show every facet of the
// original as a terrace, and every shelter as a cliff. Each launch is one sweep, with one item for each vertex.
#pragma once

#include "kernels/geometry/normals.h"

namespace spindrift::kernels {

constexpr int kSnowEdgeSweeps = 24;  // an even number

/// The edges that leave each vertex's position.
struct VertexEdges {
  VectorPlanes rest_positions;
  const Fan* whole_fans;
  const Wedge* wedges;
  vec3 scale;

  /// Calls `visit` with the other end of each, and its length. An edge between two faces comes twice.
  SPINDRIFT_PORTABLE void for_each(int64_t vertex, auto visit) const {
    const vec3 centre = rest_positions[vertex];
    const Fan fan = whole_fans[vertex];
    for (uint32_t index = fan.first; index < fan.end; ++index) {
      const auto visit_end = [&](uint32_t other) { visit(other, length((rest_positions[other] - centre) * scale)); };
      visit_end(wedges[index].next);
      visit_end(wedges[index].previous);
    }
  }
};

/// All the sweeps together average the normals over about half of `depth`. Longer edges than `depth` take no part.
struct SmoothNormals {
  VertexEdges edges;
  float depth;
  VectorPlanes from;
  VectorPlanes to;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    const vec3 own = from[vertex];
    const float step = depth / 7;
    vec3 change(0);
    float count = 1;
    edges.for_each(vertex, [&](uint32_t other, float distance) {
      const float nearness = step / greater(distance, step);
      change = mul_add(from[other] - own, distance < depth ? nearness * nearness : 0, change);
      count += 1;
    });
    to.set(vertex, change == vec3(0) ? own : direction_of(mul_add(change, 1 / count, own)));
  }
};

/// Limits each vertex's share of the swelling, so that the snow ramps up from a shelter's edge over `ramp` metres.
struct TaperSwelling {
  VertexEdges edges;
  VectorPlanes shared_normals;
  vec3 direction;  // in the mesh's own frame
  float ramp;
  const float* from;
  float* to;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    // Ignore neighbours that face away from the snow. The mesh itself shelters them, and tapering towards them would
    // remove the lip of snow above.
    constexpr float kLeastFacing = 1 / 6.0F;
    float share = from[vertex];
    edges.for_each(vertex, [&](uint32_t other, float distance) {
      if (dot(shared_normals[other], direction) > kLeastFacing) share = lesser(share, from[other] + distance / ramp);
    });
    to[vertex] = share;
  }
};

}  // namespace spindrift::kernels

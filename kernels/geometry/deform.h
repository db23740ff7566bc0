// From a mesh at rest to its vertices in the world: placement, then snow, then the black hole.
// Each launch has one item for each vertex, and an effect that is off reads no memory.
#pragma once

#include "kernels/device/native.h"
#include "kernels/geometry/black_hole.h"
#include "kernels/geometry/snow.h"
#include "kernels/geometry/vertices.h"
#include "kernels/maths/random.h"

namespace spindrift::kernels {

/// The mesh after placement and snow, before the black hole. Computing it twice moves fewer bytes than storing it.
template <bool Snowed>
struct PlacedMesh {
  VectorPlanes rest_positions;
  VectorPlanes shared_normals;  // scaled, and not yet turned
  Placement placement;
  Snow snow;
  const float* exposures = nullptr;  // with shelter
  const float* swellings = nullptr;  // the exposures, tapered towards the edges of a shelter
  const float* drifts = nullptr;     // with settling

  SPINDRIFT_PORTABLE float exposure_at(int64_t vertex) const { return exposures != nullptr ? exposures[vertex] : 1; }

  template <Number Index, class Real = Like<Index, float>>
  SPINDRIFT_PORTABLE Vec3<Real> operator[](Index vertex) const {
    const Vec3<Real> position = placement.place(rest_positions[vertex]);
    if constexpr (Snowed) {
      const Real share = swellings != nullptr ? smooth_step(load_run(swellings, vertex)) : Real(1);
      const Vec3<Real> snowed = snow.fall_on(position, placement.rotation.turn(shared_normals[vertex]), share);
      if (drifts != nullptr) return snow.drift_on(snowed, load_run(drifts, vertex));
      return snowed;
    } else {
      return position;
    }
  }
};

template <bool Snowed>
struct FindExtremes {
  using Result = Extremes;
  static constexpr bool kTakesRuns = true;

  PlacedMesh<Snowed> mesh;
  vec3 hole;

  SPINDRIFT_PORTABLE Extremes operator()(int64_t vertex) const { return Extremes::of(vertex, rank_at(vertex)); }

  /// Of that many vectors of vertices, from `vertex` on.
  template <Wide Index>
  SPINDRIFT_PORTABLE Extremes operator()(Index vertex, int64_t vectors) const {
    Vec2<Index> nearest(vertex, rank_at(vertex));
    Vec2<Index> farthest = nearest;
    while (--vectors > 0) {
      vertex += kNativeLanes;
      const Vec2<Index> next(vertex, rank_at(vertex));
      nearest = choose(next.y < nearest.y, next, nearest);
      farthest = choose(next.y > farthest.y, next, farthest);
    }
    Extremes found;
    for (int lane = 0; lane < kNativeLanes; ++lane)
      found = join(found, join(Extremes::of(nearest.x[lane], nearest.y[lane]),
                               Extremes::of(farthest.x[lane], farthest.y[lane])));
    return found;
  }

  SPINDRIFT_PORTABLE auto rank_at(auto vertex) const { return Extremes::rank_of(mesh[vertex] - hole); }
  SPINDRIFT_PORTABLE static Extremes join(const Extremes& a, const Extremes& b) {
    return {lesser(a.nearest_key, b.nearest_key), lesser(a.farthest_key, b.farthest_key)};
  }
};

/// Turns the extreme vertices into a Reach. Launch it with one item.
template <bool Snowed>
struct MeasureReach {
  PlacedMesh<Snowed> mesh;
  const Extremes* extremes;
  Reach* reach;

  SPINDRIFT_PORTABLE void operator()(int64_t /*item*/) const {
    const vec3 nearest = mesh[extremes->nearest()];
    *reach = {nearest, length(mesh[extremes->farthest()] - nearest)};
  }
};

template <bool Snowed>
struct PlaceVertices {
  static constexpr bool kTakesRuns = true;

  PlacedMesh<Snowed> mesh;
  VectorPlanes positions;

  SPINDRIFT_PORTABLE void operator()(auto vertex) const { positions.set(vertex, mesh[vertex]); }
};

template <bool Snowed>
struct PullVertices {
  static constexpr bool kTakesRuns = true;

  PlacedMesh<Snowed> mesh;
  BlackHole hole;
  const Reach* reach;
  VectorPlanes positions;

  SPINDRIFT_PORTABLE void operator()(auto vertex) const { positions.set(vertex, hole.pull(mesh[vertex], *reach)); }
};

/// What the shader needs to know of shelter, drifts and tearing. DeformedMesh describes the three planes.
template <bool Snowed>
struct MarkVertices {
  PlacedMesh<Snowed> mesh;
  BlackHole hole;
  const Reach* reach;  // null if the mesh does not tear
  float tear;
  VectorPlanes rest_normals;
  VectorPlanes marks;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const {
    constexpr float kWhiteAt = 0.1F;  // of the depth
    const float drift = mesh.drifts != nullptr ? mesh.drifts[vertex] / greater(mesh.snow.depth * kWhiteAt, kTiny) : 0;
    const float torn = reach != nullptr ? hole.share_of(mesh[vertex], *reach) / tear : 0;
    marks.set(vertex, {mesh.exposure_at(vertex), lesser(drift + lip_at(vertex), 2.0F), torn});
  }

 private:
  /// Whitens a wall that is stretched by the snow on top of it, since it is really the side of that snow. 1 or more is
  /// fully white.
  SPINDRIFT_PORTABLE float lip_at(int64_t vertex) const {
    if (mesh.swellings == nullptr || mesh.snow.depth * mesh.snow.level == 0) return 0;
    const Placement& placement = mesh.placement;
    const vec3 own = direction_of(placement.place_area(rest_normals[vertex])) * placement.handedness();
    const float borrowed =
        mesh.snow.swelling_of(placement.rotation.turn(mesh.shared_normals[vertex])) - mesh.snow.swelling_of(own);
    return greater(8 * borrowed - 0.5F, 0.0F) * mesh.swellings[vertex];
  }
};

struct HashVertices {
  VectorPlanes positions;
  uint64_t key;

  SPINDRIFT_PORTABLE uint64_t operator()(int64_t vertex) const {
    const auto bits = std::bit_cast<uvec3>(positions[vertex]);
    return scramble(scramble(combine(key, vertex) + (uint64_t{bits.x} << 32 | bits.y)) + bits.z);
  }
};

}  // namespace spindrift::kernels

// What deforming a mesh and shedding particles from it have in common.
#pragma once

#include "host/device/arena.h"
#include "kernels/geometry/deform.h"
#include "spindrift/geometry.h"

namespace spindrift {

inline kernels::VectorPlanes upload_planes(Arena& arena, const Geometry& geometry, vec3 Vertex::* member) {
  const int64_t stride = kernels::VectorPlanes::stride_for(std::ssize(geometry.vertices));
  std::vector<float> words(3 * stride);
  for (int64_t vertex = 0; vertex < std::ssize(geometry.vertices); ++vertex) {
    kernels::VectorPlanes{words.data(), stride}.set(vertex, geometry.vertices[vertex].*member);
  }
  return {arena.upload_writable(words).data, stride};
}

/// The line along which a black hole swallows a mesh, in the device's memory.
class ReachFinder {
 public:
  explicit ReachFinder(Arena& arena)
      : extremes_(arena.allocate<kernels::Extremes>(1)), reach_(arena.allocate<kernels::Reach>(1)) {}

  template <bool Snowed>
  void find(kernels::Device& device, const kernels::PlacedMesh<Snowed>& mesh, int64_t vertices, vec3 hole) const {
    device.reduce(vertices, kernels::FindExtremes<Snowed>{mesh, hole}, extremes_);
    device.for_each(1, kernels::MeasureReach<Snowed>{mesh, extremes_, reach_});
  }
  const kernels::Reach* reach() const { return reach_; }

 private:
  kernels::Extremes* extremes_;
  kernels::Reach* reach_;
};

}  // namespace spindrift

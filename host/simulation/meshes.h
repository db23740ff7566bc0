#pragma once

#include "host/geometry/deformer.h"
#include "host/steppers/emitters.h"

namespace spindrift {

/// A scene's meshes on a device. Their vertices follow from the time, and from the flakes that have landed.
class Meshes {
 public:
  /// It shares their trees, and reads their landings.
  explicit Meshes(Emitters& emitters);

  /// Conservative. Everything that keeps vertices from one frame to the next asks this.
  bool changes_between(size_t mesh, double seconds, double other_seconds) const;
  void write_frame(double seconds, const FrameTarget& target);

  // These wait for the device.
  uint64_t hash(double seconds);
  std::vector<Vertex> read(size_t mesh, double seconds);

 private:
  /// Good until the next call.
  std::span<const kernels::Roof> roofs_at(double seconds);
  void write_vertices(Deformer& deformer, const Mesh& mesh, double seconds, kernels::VectorPlanes planes);

  kernels::Device& device_;
  Stages& stages_;
  const Scene& scene_;
  const FrameLayout& layout_;
  // By place in the scene.
  std::map<size_t, Deformer> deformers_;
  std::map<size_t, kernels::TriangleTree> roofs_;
  std::vector<kernels::Roof> placed_roofs_;
};

}  // namespace spindrift

#pragma once

#include "host/geometry/deformer.h"
#include "host/geometry/roofs.h"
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
  void write_vertices(Deformer& deformer, size_t mesh, double seconds, kernels::VectorPlanes planes);

  kernels::Device& device_;
  Stages& stages_;
  const Scene& scene_;
  const FrameLayout& layout_;
  std::map<size_t, Deformer> deformers_;  // by place in the scene
  Roofs roofs_;
};

}  // namespace spindrift

#pragma once

#include "host/simulation/deformer.h"

namespace spindrift {

/// A scene's meshes on a device. They have no history: their vertices follow from the time alone.
class Meshes {
 public:
  Meshes(kernels::Device& device, Stages& stages, const Scene& scene, const FrameLayout& layout);

  void write_frame(double seconds, const FrameTarget& target);

  // These wait for the device.
  uint64_t hash(double seconds);
  std::vector<Vertex> read(size_t mesh, double seconds);

 private:
  kernels::Device& device_;
  Stages& stages_;
  const Scene& scene_;
  const FrameLayout& layout_;
  std::map<size_t, Deformer> deformers_;  // by place in the scene
};

}  // namespace spindrift

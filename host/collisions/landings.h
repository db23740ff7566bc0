#pragma once

#include "host/device/arena.h"
#include "spindrift/scene.h"

namespace spindrift {

/// How many flakes have landed on each triangle of each mesh that collects snow.
class Landings {
 public:
  Landings(kernels::Device& device, Arena& arena, const Scene& scene);

  /// On the device, for the mesh at this place in the scene. Null if it collects no snow.
  uint64_t* counts_of(size_t mesh) const;
  void clear();

  // These wait for the device.
  std::vector<int64_t> totals() const;  // for each of the scene's meshes
  uint64_t hash() const;
  std::vector<std::vector<uint64_t>> save() const;
  bool fits(const std::vector<std::vector<uint64_t>>& saved) const;
  void restore(const std::vector<std::vector<uint64_t>>& saved);

 private:
  kernels::Device& device_;
  const Scene& scene_;
  std::map<size_t, std::span<uint64_t>> counts_;
};

}  // namespace spindrift

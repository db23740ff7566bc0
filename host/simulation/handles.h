#pragma once

#include "kernels/device/device.h"
#include "kernels/simulation/steering.h"
#include "spindrift/scene.h"

namespace spindrift {

/// The values that the caller moves. Kernels read their keys on the device, and meshes are posed from the host's
/// copies.
class Handles {
 public:
  Handles(kernels::Device& device, Scene& scene, std::span<kernels::HandleKeys> on_device);

  /// Throws InputError for a handle or a value that is not one.
  void move(Handle handle, vec3 value);
  /// Leaves each where it was last sent, for all time.
  void hold_still();
  void reach_on_host(kernels::Step from, kernels::Tick until);
  void reach_on_device(const kernels::Clock* clock, kernels::Tick ticks);

 private:
  void pose_meshes();

  kernels::Device& device_;
  Scene& scene_;
  std::span<kernels::HandleKeys> on_device_;
  std::vector<kernels::HandleKeys> on_host_;
};

}  // namespace spindrift

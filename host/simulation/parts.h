// What a Simulation is made of. A Painter works on the same parts.
#pragma once

#include "host/simulation/depth_sorter.h"
#include "host/simulation/meshes.h"
#include "host/simulation/particles.h"

namespace spindrift {

struct Simulation::Parts {
  Parts(Scene given_scene, const Options& given_options);

  void require_free(size_t bytes) const;
  kernels::Tick tick_at(double seconds) const;
  /// Throws InputError unless the target can take a frame.
  void require_fit(const FrameTarget& target) const;

  /// Goes to a time, and leaves its draw records with the sorter.
  void advance_and_hold(double seconds, const Particles::CommonLaunch& launch_common = {});
  /// After that, writes all of the frame but its sprites.
  void deliver_meshes(const FrameTarget& target);

  Scene scene;
  Layout layout;
  Options options;
  std::unique_ptr<kernels::Device> device;
  Stages stages;
  Particles particles;
  Meshes meshes;
  DepthSorter sorter;
  kernels::Buffer<std::byte> frame_memory;
  double time = 0;
};

}  // namespace spindrift

// What a Simulation is made of. A Painter works on the same parts.
#pragma once

#include "host/simulation/checkpoint.h"
#include "host/simulation/depth_sorter.h"
#include "host/simulation/graph.h"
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

  /// Calls `advance` with where to write draw records, and brings them to the target in their order.
  template <class Advance>
  void write_records(const FrameTarget& target, Advance advance) {
    if (layout.frame.most_sorted_batches() == 0)
      return advance(kernels::Batches{reinterpret_cast<uint32_t*>(target.memory.data()), layout.frame.planes});
    advance(sorter.unsorted());
    sorter.deliver(layout.frame.sprites, target);
    for (const MeshParticles& group : layout.frame.mesh_particles) sorter.deliver(group.records, target);
  }

  /// Goes to that time by a graph, if the frame is the same as the last few and gains by one. Returns whether it did.
  bool replay_frame(kernels::Tick tick, const FrameTarget& target);
  /// Learns the time, if steps may have been replayed by the caller.
  void catch_up();
  /// The same, before work that is good only for the present time, and so must not be captured.
  void catch_up_uncaptured();

  Checkpoint checkpoint();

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
  std::optional<std::vector<GeometryDigest>> geometry_digests;  // once a checkpoint has needed them

  bool has_drawn = false;
  bool caller_keeps_time = false;
  FrameTarget last_target;
  int frames_alike = 0;
  std::optional<Graph> frame_graph;  // of a step into `last_target`
};

}  // namespace spindrift

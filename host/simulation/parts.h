// What a Simulation is made of. A Painter works on the same parts.
#pragma once

#include "host/device/graph.h"
#include "host/simulation/checkpoint.h"
#include "host/simulation/depth_sorter.h"
#include "host/simulation/meshes.h"
#include "host/simulation/scheduler.h"

namespace spindrift {

struct SimulationParts {
  SimulationParts(Scene given_scene, const Options& given_options);
  static SimulationParts& of(Simulation& simulation) { return *simulation.parts_; }

  /// It changes when a pool grows.
  const FrameLayout& frame() const { return emitters.batches().frame; }
  /// Throws InputError unless that many more bytes fit on the device.
  void require_free(size_t bytes) const;
  /// Throws InputError unless the target can take a frame.
  void require_fit(const FrameTarget& target) const;
  kernels::Tick tick_at(double seconds) const;

  /// `target_now` gives the target for the frame's layout as it is.
  void advance_into(double seconds, const std::function<FrameTarget()>& target_now);
  /// Where a pass writes the records for a target: in it, or with the sorter if any need sorting.
  PassOutput output_for(const FrameTarget& target);
  /// After that pass, brings them to the target in their order.
  void deliver_records(const FrameTarget& target);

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
  Emitters emitters;
  Scheduler scheduler;
  Meshes meshes;
  DepthSorter sorter;
  GrowableBuffer<std::byte> frame_memory;
  int64_t* alive_counts;  // for each emitter, on the device
  double time = 0;
  std::optional<std::vector<GeometryDigest>> geometry_digests;  // once a checkpoint has needed them

  bool has_drawn = false;
  bool caller_keeps_time = false;
  FrameTarget last_target;
  int frames_alike = 0;
  std::optional<Graph> frame_graph;  // of a step into `last_target`
};

}  // namespace spindrift

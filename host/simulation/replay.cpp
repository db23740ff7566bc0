// Frames that are replayed: from the simulation's own graph, or from one that the caller captures.

#include <fmt/format.h>

#include "host/simulation/parts.h"

namespace spindrift {
namespace {

/// A large scene hides the cost of its launches, and two or three already overlap each other.
bool gains_from_graph(const Layout& layout) {
  constexpr int kMostChunks = 1'000'000 / kernels::kChunkSize;
  return layout.chunks <= kMostChunks && (layout.frame.most_sorted_batches() > 0 || layout.waves.size() > 2);
}

void require_replayable(std::optional<std::string_view> obstacle) {
  if (!obstacle) return;
  throw InputError(fmt::format("the host steps a scene with {}, so it cannot be replayed; use advance_to", *obstacle));
}

}  // namespace

bool Simulation::Parts::replay_frame(kernels::Tick tick, const FrameTarget& target) {
  // A camera that only pauses is not worth a graph, and the first frames allocate.
  constexpr int kFramesBeforeGraph = 4;
  if (!options.graphs || stages.is_timing() || !gains_from_graph(layout) || particles.needs_host_for()) return false;
  if (tick != kernels::end_of(particles.step() + 1)) return false;
  const bool sorts_alike = layout.frame.most_sorted_batches() == 0 ||
                           (target.eye == last_target.eye && target.forward == last_target.forward);
  if (target.memory.data() != last_target.memory.data() || !sorts_alike) {
    last_target = target;
    frames_alike = 0;
    frame_graph.reset();
  }
  if (!frame_graph && ++frames_alike < kFramesBeforeGraph) return false;
  if (!frame_graph) {
    frame_graph.emplace(*device, [this] {
      write_records(last_target, [this](kernels::Batches batches) { particles.enqueue_step(batches); });
    });
  }
  particles.count_step();
  stages.run("graph", [this] { frame_graph->replay(); });
  return true;
}

void Simulation::Parts::catch_up() {
  if (!caller_keeps_time || is_captured(*device)) return;
  const kernels::Tick known = particles.time();
  particles.read_clock();
  if (particles.time() != known) time = static_cast<double>(particles.step()) / scene.simulation.steps_per_second;
}

void Simulation::Parts::catch_up_uncaptured() {
  if (is_captured(*device))
    throw InputError("this call is good for one time only, and its stream is being captured; capture enqueue_step");
  catch_up();
}

void Simulation::enqueue_step() {
  require_replayable(parts_->particles.needs_host_for());
  parts_->caller_keeps_time = true;
  parts_->particles.enqueue_step({});
}

void Simulation::enqueue_step(const FrameTarget& target) {
  Parts& parts = *parts_;
  require_replayable(frame_layout().meshes.empty() ? parts.particles.needs_host_for() : "deformed meshes");
  parts.require_fit(target);
  if (frame_layout().most_sorted_batches() > 0 && !parts.has_drawn && is_captured(*parts.device))
    throw InputError("the first frame that is sorted allocates, which cannot be captured; draw one before the capture");
  parts.caller_keeps_time = true;
  parts.write_records(target, [&](kernels::Batches batches) { parts.particles.enqueue_step(batches); });
  parts.has_drawn = true;
}

}  // namespace spindrift

// Frames that are replayed: from the simulation's own graph, or from one that the caller captures.

#include <fmt/format.h>

#include "host/simulation/parts.h"

namespace spindrift {
namespace {

/// A large scene hides the cost of its launches, and two or three already overlap each other.
bool gains_from_graph(const SimulationParts& parts) {
  constexpr int kMostBatches = 1'000'000 / kernels::kChunkSize;
  size_t steppers = 0;
  for (const System& system : parts.scheduler.systems()) steppers += system.steppers().size();
  return parts.emitters.batches().batches <= kMostBatches && (parts.frame().most_sorted_batches() > 0 || steppers > 2);
}

void require_replayable(std::string_view obstacle) {
  if (obstacle.empty()) return;
  throw InputError(fmt::format("the host steps a scene with {}, so it cannot be replayed; use advance_to", obstacle));
}

}  // namespace

bool SimulationParts::replay_frame(kernels::Tick tick, const FrameTarget& target) {
  // A camera that only pauses is not worth a graph, and the first frames allocate.
  constexpr int kFramesBeforeGraph = 4;
  if (!options.graphs || stages.is_timing() || !gains_from_graph(*this) || !scheduler.needs_host_for().empty())
    return false;
  if (tick != kernels::end_of(scheduler.step() + 1)) return false;
  const bool sorts_alike =
      frame().most_sorted_batches() == 0 || (target.eye == last_target.eye && target.forward == last_target.forward);
  if (target.memory.data() != last_target.memory.data() || !sorts_alike) {
    last_target = target;
    frames_alike = 0;
    frame_graph.reset();
  }
  if (!frame_graph && ++frames_alike < kFramesBeforeGraph) return false;
  if (!frame_graph) {
    frame_graph.emplace(*device, [this] {
      scheduler.enqueue_step(output_for(last_target));
      deliver_records(last_target);
    });
  }
  scheduler.count_step();
  stages.run("graph", [this] { frame_graph->replay(); });
  return true;
}

void SimulationParts::catch_up() {
  if (!caller_keeps_time || is_captured(*device)) return;
  const kernels::Tick known = scheduler.time();
  scheduler.read_clock();
  if (scheduler.time() != known) time = static_cast<double>(scheduler.step()) / scene.simulation.steps_per_second;
}

void SimulationParts::catch_up_uncaptured() {
  if (is_captured(*device))
    throw InputError("this call is good for one time only, and its stream is being captured; capture enqueue_step");
  catch_up();
}

void Simulation::enqueue_step() {
  require_replayable(parts_->scheduler.needs_host_for());
  parts_->caller_keeps_time = true;
  parts_->scheduler.enqueue_step({});
}

void Simulation::enqueue_step(const FrameTarget& target) {
  SimulationParts& parts = *parts_;
  require_replayable(frame_layout().meshes.empty() ? parts.scheduler.needs_host_for() : "deformed meshes");
  parts.require_fit(target);
  if (frame_layout().most_sorted_batches() > 0 && !parts.has_drawn && is_captured(*parts.device))
    throw InputError("the first frame that is sorted allocates, which cannot be captured; draw one before the capture");
  parts.caller_keeps_time = true;
  parts.scheduler.enqueue_step(parts.output_for(target));
  parts.deliver_records(target);
}

}  // namespace spindrift

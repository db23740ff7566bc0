// A simulation's checkpoints in memory.

#include <fmt/format.h>

#include "host/simulation/parts.h"

namespace spindrift {

Checkpoint SimulationParts::checkpoint() {
  if (!geometry_digests) geometry_digests = digest_geometry(scene);
  return {emitters, scheduler, *geometry_digests};
}

size_t Snapshot::bytes() const {
  size_t bytes = sizeof(SavedState) + std::span(state_->geometry).size_bytes();
  for (const SavedEmitter& emitter : state_->emitters) {
    bytes += std::span(emitter.particles).size_bytes();
    for (const auto& [name, words] : emitter.attributes) bytes += std::span(words).size_bytes();
  }
  for (const auto& counts : state_->landings) bytes += std::span(counts).size_bytes();
  return bytes;
}

bool Simulation::has_history() const { return parts_->layout.has_history() || parts_->scheduler.is_steered(); }

Snapshot Simulation::snapshot() {
  parts_->catch_up();
  return {std::make_shared<SavedState>(parts_->checkpoint().gather()), time_after(0)};
}

void Simulation::restore(const Snapshot& snapshot) {
  Checkpoint checkpoint = parts_->checkpoint();
  if (const auto fault = checkpoint.fault_in(*snapshot.state_))
    throw InputError(fmt::format("a snapshot cannot be restored: {}", *fault));
  checkpoint.restore(*snapshot.state_);
  advance_to(time_after(0));
}

}  // namespace spindrift

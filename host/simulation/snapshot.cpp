// A simulation's checkpoints, in memory and in files.

#include <fmt/format.h>

#include "host/simulation/parts.h"

namespace spindrift {

Checkpoint Simulation::Parts::checkpoint() {
  if (!geometry_digests) geometry_digests = digest_geometry(scene);
  return {particles, *geometry_digests};
}

size_t Snapshot::bytes() const {
  size_t bytes = sizeof(SavedState) + std::span(state_->geometry).size_bytes();
  for (const SavedEmitter& emitter : state_->emitters) bytes += std::span(emitter.particles).size_bytes();
  for (const auto& counts : state_->landings) bytes += std::span(counts).size_bytes();
  return bytes;
}

bool Simulation::has_history() const { return parts_->layout.has_history() || parts_->particles.is_steered(); }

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

void Simulation::save_state(const std::filesystem::path& file) {
  parts_->catch_up();
  write_state_file(file, parts_->checkpoint().gather());
}

void Simulation::load_state(const std::filesystem::path& file) {
  // The bytes and the lists made from them are held together.
  const SavedState state = read_state_file(file, kernels::open_cpu()->free_bytes() / 2);
  Checkpoint checkpoint = parts_->checkpoint();
  if (const auto fault = checkpoint.fault_in(state)) throw refuse_state_file(file, *fault);
  checkpoint.restore(state);
  advance_to(time_after(0));
}

}  // namespace spindrift

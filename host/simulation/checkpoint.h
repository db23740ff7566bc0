#pragma once

#include "host/export/state_file.h"
#include "host/scene/felt_geometry.h"
#include "host/simulation/particles.h"

namespace spindrift {

/// Moves particles between a device's rings and a checkpoint's plain lists.
class Checkpoint {
 public:
  Checkpoint(Particles& particles, std::span<const GeometryDigest> geometry);

  SavedState gather() const;
  /// Why this scene cannot take `state`, if it cannot.
  std::optional<std::string> fault_in(const SavedState& state) const;
  /// Leaves the particles at the step of a state with no fault, needing an advance before they are read.
  void restore(const SavedState& state);

 private:
  /// Chunks of one emitter that lie side by side in its ring.
  struct Run {
    size_t emitter;
    int64_t first_number;
    int first_place;
    int chunks;

    int64_t first_id() const { return first_number * kernels::kChunkSize; }
  };

  uint64_t fingerprint() const;
  /// The first that is not as `state` has it, if the two can be compared.
  const GeometryDigest* changed_geometry(const SavedState& state) const;
  /// Whether the rings have a place for everything in `state`, which is so of any that this scene saved.
  bool fits(const SavedState& state) const;
  /// The logs that count an emitter's collisions.
  std::vector<kernels::EventLog> collision_logs(size_t emitter) const;

  std::vector<Run> runs_of(size_t emitter, int64_t first_number, int64_t last_number) const;
  void gather_run(const Run& run, std::vector<SavedParticle>& saved) const;
  void restore_run(const Run& run, std::span<const SavedParticle> saved);

  Particles& particles_;
  kernels::Device& device_;
  const Layout& layout_;
  std::span<const GeometryDigest> geometry_;
  std::vector<size_t> by_name_;  // the emitters' places in the scene
};

}  // namespace spindrift

#pragma once

#include "host/export/state_file.h"
#include "host/simulation/particles.h"

namespace spindrift {

/// Moves particles between a device's rings and a checkpoint's plain lists.
class Checkpoint {
 public:
  explicit Checkpoint(Particles& particles);

  void save(const std::filesystem::path& file) const;
  /// Leaves the particles at the checkpoint's step, needing an advance before they are read.
  void load(const std::filesystem::path& file);

 private:
  uint64_t fingerprint() const;
  /// Whether the rings have a place for everything in `state`, which is so of any that this scene saved.
  bool fits(const SavedState& state) const;
  /// The logs that count an emitter's collisions.
  std::vector<kernels::EventLog> collision_logs(size_t emitter) const;

  std::vector<SavedParticle> gather(size_t emitter, int64_t newest_chunk) const;
  void gather_chunk(size_t emitter, int place, const kernels::ChunkHeader& header,
                    std::vector<SavedParticle>& saved) const;
  void restore_chunk(size_t emitter, std::span<const SavedParticle> saved);

  Particles& particles_;
  kernels::Device& device_;
  const Layout& layout_;
  std::vector<size_t> by_name_;  // the emitters' places in the scene
};

}  // namespace spindrift

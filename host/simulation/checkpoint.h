#pragma once

#include "host/scene/felt_geometry.h"
#include "host/simulation/scheduler.h"

namespace spindrift {

/// Moves a simulation's state to and from a checkpoint's plain lists.
class Checkpoint {
 public:
  Checkpoint(Emitters& emitters, Scheduler& scheduler, std::span<const GeometryDigest> geometry);

  SavedState gather() const;
  /// Why this scene cannot take `state`, if it cannot.
  std::optional<std::string> fault_in(const SavedState& state) const;
  /// Leaves the particles at the step of a state with no fault, needing an advance before they are read.
  void restore(const SavedState& state);

 private:
  uint64_t fingerprint() const;
  /// The first that is not as `state` has it, if the two can be compared.
  const GeometryDigest* changed_geometry(const SavedState& state) const;
  /// Whether the pools have a place for everything in `state`, which is so of any that this scene saved.
  bool fits(const SavedState& state) const;
  bool fits(const SavedEmitter& saved, size_t index, kernels::Step step) const;

  Emitters& emitters_;
  Scheduler& scheduler_;
  const Layout& layout_;
  std::span<const GeometryDigest> geometry_;
  std::vector<size_t> by_name_;  // the emitters' places in the scene
};

}  // namespace spindrift

// A stepper takes the whole steps of some emitters. Their pools are not its own, so it need know nothing of rewinding,
// hashes, checkpoints, exports or views.
#pragma once

#include <functional>
#include <memory>

#include "host/storage/attributes.h"
#include "kernels/looks/records.h"
#include "kernels/maths/clock.h"
#include "spindrift/scene.h"

namespace spindrift {

class Emitters;
struct FusedPass;

/// The pass in hand, which has been planned on the device.
struct PassRange {
  kernels::Step from;
  int steps;
  int32_t shown_ticks;  // of a partial step after those
  bool is_last;         // of its advance, so its end is shown
  bool is_replay;       // of what was last shown, so there is room for it already
};

/// Where the last pass of an advance writes its draw records.
struct PassOutput {
  kernels::Batches batches{};
  kernels::Ranks ranks{};
  /// May launch a kernel like the one that it is given, with an output of its own. Returns whether it did.
  std::function<bool(const FusedPass&)> launch_fused{};
  bool ends_advance = false;  // no other system runs after this one
};

class Stepper {
 public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  /// Only enqueues, unless a pool has to grow. After the last pass of an advance, the pools must be up to date.
  virtual void advance(const PassRange& pass, const PassOutput& output) = 0;
  /// The pools have been emptied, or filled from a checkpoint of this step.
  virtual void reset(kernels::Step /*step*/) {}
  /// How many of those steps it will take in one pass. At least 1.
  virtual int longest_pass(kernels::Step /*from*/, int steps) const { return steps; }
  /// What keeps a step from being replayed as a graph, such as "contacts". Empty if nothing does.
  virtual std::string_view needs_host_for() const { return {}; }
  /// What a step moves for each particle of an emitter, besides the columns of its pool.
  virtual size_t bytes_moved_for_particle(size_t /*emitter*/) const { return 0; }
};

/// A stepper for particles that act on each other. Each of its emitters has a history and a dense pool, and is shown
/// between steps as if its particles were independent.
struct StepperKind {
  bool (*takes)(const Emitter& emitter);
  int64_t most_particles;  // of one emitter
  /// In each step. Throws InputError for too many.
  int (*substeps)(const Scene& scene, size_t emitter);
  /// Against colliders.
  float (*radius)(const Emitter& emitter);
  std::vector<Attribute> (*attributes)(const Emitter& emitter);
  /// What it allocates for a pool of that many slots.
  size_t (*bytes)(const Emitter& emitter, int64_t slots);
  std::unique_ptr<Stepper> (*make)(Emitters& emitters, size_t emitter);
};

/// Null for independent particles. kinds.cpp has the list.
const StepperKind* stepper_kind_of(const Emitter& emitter);

}  // namespace spindrift

// Works out from a scene how each emitter is stored, and how much room it can need. So no particle is ever dropped for
// lack of room.
#pragma once

#include "host/emission/timetable.h"
#include "host/scene/keys.h"
#include "host/steppers/stepper.h"
#include "host/storage/pool.h"

namespace spindrift {

struct EmitterLayout {
  // Its place in its chain of sub-emitters.
  int parent = -1;
  int root = 0;  // the first ancestor, or itself
  int generation = 0;
  std::vector<int> children;
  int max_events = 0;       // from each particle of the parent
  int64_t descendants = 1;  // ids for each of the root's

  // A particle is dead this many steps after:
  kernels::Step life_steps = 0;      // its birth
  kernels::Step ancestry_steps = 0;  // the birth of its first ancestor
  /// A particle and all that descend from it are dead this long after its birth.
  kernels::Step chain_steps = 0;

  const StepperKind* stepper = nullptr;
  int substeps = 0;  // in each step of that
  /// Its particles touch each other, leave snow or report events, so no step of theirs can be skipped.
  bool has_history = false;
  bool is_traced = false;  // as in kernels::Emitter
  bool is_shed = false;
  bool can_die_early = false;

  PoolFormat format;
  int chunks = 0;  // to start with
  bool grows = false;
  /// The most particles that take part in one pass, unless it grows. A stepper reuses slots, so they may be more.
  int64_t most_in_pass = 0;
  /// Its pool has room for the births of this many steps at once.
  int longest_pass = kernels::kMaxPassSteps;
  uint32_t queue_capacity = 0;  // to start with, for a sub-emitter
  bool queue_grows = false;
  /// The ids that are alive at one time lie within this many.
  uint64_t id_window = 0;

  bool is_endless() const { return chain_steps >= kernels::kMaxSteps; }
  /// Whether only counting can say how many have been born.
  bool counts_births() const { return parent >= 0 || is_shed; }
  /// For how long a burst that is fired counts against the capacity.
  kernels::Step fired_steps() const { return std::max<kernels::Step>(chain_steps - 1, 1); }
};

class Layout {
 public:
  static constexpr double kMaxSlots = 4e9;  // a slot's number fits in 32 bits

  /// The scene's meshes must be loaded. `may_grow` is Options::grows. Throws InputError for a scene past a limit.
  Layout(const Scene& scene, bool may_grow);

  /// Whether a time can only be reached by running from the start.
  bool has_history() const;
  /// The most events that one particle of the parent gives a sub-emitter in so many steps.
  int64_t events_from_each(size_t child, kernels::Step steps) const;
  /// The size that a ring would have, for an emitter with no parent.
  double ring_chunks(size_t emitter) const;
  /// For a pool that grows, at the scene's estimated peak.
  int64_t expected_chunks(size_t emitter) const;
  /// Whether `expected_chunks` is only an upper bound.
  bool expects_at_most(size_t emitter) const;
  /// Throws InputError, with the key that asks for them, if an emitter's own slots or the scene's are too many.
  void require_slots(size_t emitter, double own, double slots) const;

  std::vector<Timetable> timetables;
  std::vector<EmitterLayout> emitters;
  /// Nothing in the scene is large enough to carry a particle to infinity.
  bool cannot_overflow = true;

 private:
  void link_chains();
  void find_histories();
  void choose_format(size_t index, bool may_grow);
  void size_pools(bool may_grow);
  /// No stretch of so many steps has more.
  double most_births_within(size_t emitter, kernels::Step steps) const;
  /// In a dense pool, at any time in a pass.
  double most_stored(size_t emitter) const;
  double most_events_within(const Parent& link, const EmitterLayout& child, kernels::Step steps) const;

  const Scene& scene_;
};

/// The key that asks for the most of an emitter's particles.
KeyPath key_of_births(const Scene& scene, size_t index);

/// Such as "1.5 GB".
std::string describe_bytes(double bytes);

}  // namespace spindrift

// Works out from a scene how much room each emitter needs, so that no particle is ever dropped for lack of it.
#pragma once

#include "host/program/timetable.h"
#include "host/scene/keys.h"
#include "kernels/particles/features.h"
#include "spindrift/frame.h"
#include "spindrift/scene.h"

namespace spindrift {

struct EmitterLayout {
  int parent = -1;
  int root = 0;  // the first ancestor, or itself
  int generation = 0;
  int max_events = 0;       // from each particle of the parent
  int64_t descendants = 1;  // ids for each of the root's
  /// A particle and all that descend from it are dead this long after its birth.
  kernels::Step family_steps = 0;
  kernels::Features features = kernels::Features::all;
  bool traced = false;
  /// Its particles touch each other, leave snow or report events, so no step of theirs can be skipped.
  bool remembered = false;
  int substeps = 0;  // in each step, with contacts
  int ring = 0;
  int first_chunk = 0;
  int first_batch = 0;

  /// For how long a burst that is fired counts against the capacity.
  kernels::Step fired_steps() const { return std::max<kernels::Step>(family_steps - 1, 1); }
};

/// Chunks that one launch covers: one emitter alone (as is any with contacts), all the other unrelated ones, or one
/// generation of families.
struct Wave {
  int first_chunk = 0;
  int chunks = 0;
  kernels::Features features{};
  int first_emitter = 0;
};

struct Layout {
  /// The scene's meshes must be loaded. Throws InputError for a scene past a limit.
  explicit Layout(const Scene& scene);

  /// Whether a time can only be reached by running from the start.
  bool has_history() const;
  int64_t events_of(size_t emitter) const;
  size_t state_bytes() const { return state_bytes_; }
  /// The records, and the room to sort them in.
  size_t drawing_bytes() const;

  std::vector<Timetable> timetables;
  std::vector<EmitterLayout> emitters;
  std::vector<Wave> waves;
  FrameLayout frame;
  int chunks = 0;
  /// Nothing in the scene is large enough to carry a particle to infinity.
  bool tame = true;
  /// The longest pass in which the rings lose no traced particle.
  int history_pass_steps = 0;

 private:
  void link_families(const Scene& scene);
  void link_meshes(const Scene& scene);
  void subdivide_steps(const Scene& scene);
  void size_rings(const Scene& scene);
  void place_chunks(const Scene& scene);
  void place_batches(const Scene& scene);
  void place_meshes(const Scene& scene);
  void count_state_bytes(const Scene& scene);

  size_t state_bytes_ = 0;
};

/// The key that asks for the most of an emitter's particles.
KeyPath key_of_births(const Scene& scene, size_t index);

/// Throws InputError, naming the key that asks for the most, if `needed` is more than `available`.
void require_memory(const Scene& scene, const Layout& layout, size_t needed, size_t available, std::string_view device);

/// Such as "1.5 GB".
std::string describe_bytes(double bytes);

}  // namespace spindrift

#pragma once

#include "host/device/stages.h"
#include "host/emission/shedder.h"
#include "host/steppers/batches.h"
#include "host/steppers/environments.h"
#include "host/storage/event_queue.h"

namespace spindrift {

/// A scene's emitters on a device: their pools and queues, and what the kernels read of them. Steppers work on this.
class Emitters {
 public:
  /// Throws InputError, with the key of that emitter's births, unless so many more bytes fit on the device.
  using RequireMemory = std::function<void(size_t emitter, size_t bytes)>;

  Emitters(kernels::Device& device, Stages& stages, const Scene& scene, const Layout& layout,
           RequireMemory require_memory);

  size_t size() const { return pools.size(); }

  /// Once a pass is planned, and its parents have taken it: makes sure that these emitters' pools have room for its
  /// births. It waits for the device only if a pool that grows might not.
  void reserve_births(std::span<const int> members, const PassRange& pass);
  /// After that: no more particles than this take part in the pass.
  int64_t most_particles(size_t emitter) const;
  /// Makes a pool hold that many, or says that it cannot.
  bool reserve(size_t emitter, uint64_t particles);

  /// A stepper calls the first of these before a pass over an emitter, and the second before each launch in it: of that
  /// many particles, with at most that many impacts for each.
  void begin_events(size_t emitter);
  void reserve_events(size_t emitter, const PassRange& pass, int64_t particles, int64_t impacts);

  /// Whether a pool has outgrown its batches, so that draw records must wait for `place_batches`.
  bool has_grown() const { return has_grown_; }
  void place_batches();
  const BatchLayout& batches() const { return batches_; }
  /// No pass gives a sub-emitter more births than this.
  int64_t most_children(size_t child) const {
    return int64_t{queues_.at(child).capacity()} * scene.emitters[child].parent->count;
  }

  kernels::Device& device;
  Stages& stages;
  const Scene& scene;
  const Layout& layout;
  Arena arena;
  Trees trees{arena};
  Landings landings;
  Environments environments;
  std::vector<Pool> pools;
  std::map<size_t, Shedder> shedders;
  std::vector<kernels::Emitter> lowered;  // the host's copy, whose pointers are the device's
  kernels::Emitter* on_device;
  kernels::EmitterState* states;
  std::vector<bool> is_viewed;  // so that the caller may change it between advances

 private:
  void lower(size_t index);
  void lower_events(size_t index);

  RequireMemory require_memory_;
  std::map<size_t, EventQueue> queues_;  // by sub-emitter
  std::vector<uint64_t> most_stored_;    // in each dense pool, by the end of the pass in hand
  std::vector<kernels::EmitterState> read_states_;
  BatchLayout batches_;
  bool has_grown_ = false;
};

}  // namespace spindrift

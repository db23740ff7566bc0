#pragma once

#include "host/emission/timetable.h"
#include "kernels/storage/state.h"

namespace spindrift {

/// Adds the caller's bursts to one emitter's schedule, and keeps them within the capacity that its pool reserves for
/// them.
///
/// Kernels need only the number born by the last whole step, and the times of later births. So the timetable's first
/// spare burst merges all past bursts, and the others hold those of the current step.
class FiredBursts {
 public:
  /// A burst counts against `capacity` for `lifetime` steps. `schedule` is the timetable on the device.
  FiredBursts(kernels::Device& device, int64_t capacity, kernels::Step lifetime, Timetable& timetable,
              const kernels::Schedule& schedule, kernels::Clock* clock);

  bool any() const { return bursts_[0].count + bursts_[1].count > 0; }
  void clear();
  /// Returns false, and fires nothing, if the burst would exceed the capacity.
  bool fire(kernels::Tick now, int64_t count);

 private:
  struct Fired {
    kernels::Tick time;
    int64_t count;
  };
  bool take_capacity(kernels::Tick now, int64_t count);
  void publish(size_t bursts);

  kernels::Device& device_;
  int64_t spare_capacity_;
  kernels::Tick lifetime_;
  std::span<kernels::Burst> bursts_;
  kernels::Burst* on_device_;
  kernels::Clock* clock_;
  std::vector<Fired> living_;
};

}  // namespace spindrift

#pragma once

#include <span>
#include <vector>

#include "host/device/arena.h"
#include "kernels/emission/schedule.h"
#include "spindrift/emitter.h"

namespace spindrift {

/// An emitter's schedule of births, on the host.
class Timetable {
 public:
  /// Ids are exact in a double up to here, and an emitter with no end has this many.
  static constexpr int64_t kEndless = int64_t{1} << 53;
  static constexpr size_t kFiredBursts = 8;

  Timetable(const Emitter& emitter, double steps_per_second);

  /// The schedule as the kernels read it. It points into this object.
  kernels::Schedule schedule() const;
  /// A copy of the schedule on a device.
  kernels::Schedule upload(Arena& arena) const;
  const std::vector<kernels::Stream::Knot>& knots() const { return knots_; }
  const std::vector<kernels::Burst>& bursts() const { return bursts_; }

  /// Spare bursts for the caller to fire. There are none unless the emitter has a capacity.
  std::span<kernels::Burst> fired() { return std::span(repeating_).last(can_fire_ ? kFiredBursts : 0); }

  /// The total of births, not counting fired bursts.
  int64_t total() const { return total_; }
  int64_t born_by(kernels::Tick tick) const { return schedule().born_by(tick); }
  /// The first birth after `tick`, or kNever.
  kernels::Tick next_birth(kernels::Tick tick) const;
  /// An upper bound on the births in any interval of this many ticks.
  double most_births_within(double ticks) const;
  /// A close lower bound on that maximum, from the intervals that start or end at a change of rate or a burst.
  double births_in_busy_stretch(double ticks) const;

 private:
  void add_stream(const Emitter& emitter, double ticks_per_second);
  void index_bursts();

  std::vector<kernels::Stream::Knot> knots_;
  std::vector<kernels::Burst> bursts_;
  // The same bursts, as the schedule has them.
  std::vector<kernels::SingleBurst> singles_;
  std::vector<kernels::Burst> repeating_;
  bool can_fire_;
  bool loops_ = false;
  int64_t stream_total_ = 0;
  int64_t total_ = 0;
};

}  // namespace spindrift

#pragma once

#include "host/program/program.h"

namespace spindrift {

/// Adds the caller's bursts to one emitter's schedule, and keeps them within the room that its ring has for them.
///
/// Kernels only ask how many were born by the last whole step, and when the later ones are. So the first of the
/// timetable's spare bursts stands for all that are past, and the others are those of the step in hand.
class FiredBursts {
 public:
  FiredBursts(kernels::Device& device, int64_t capacity, Layout& layout, const Program& program, size_t emitter,
              kernels::Progress* progresses);

  bool any() const { return bursts_[0].count + bursts_[1].count > 0; }
  void clear();
  /// Returns whether there was room.
  bool fire(kernels::Tick now, int64_t count);

 private:
  struct Salvo {
    kernels::Tick time;
    int64_t count;
  };
  /// Every emitter of a family has a copy of the schedule.
  struct Copy {
    kernels::Burst* bursts;
    kernels::Progress* progress;
  };

  bool take_room(kernels::Tick now, int64_t count);
  void publish(size_t bursts);

  kernels::Device& device_;
  int64_t room_;
  kernels::Tick lifetime_;
  std::span<kernels::Burst> bursts_;
  std::vector<Copy> copies_;
  std::vector<Salvo> living_;
};

}  // namespace spindrift

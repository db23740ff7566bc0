// The particles that are worked on together: a warp's registers on a GPU, and arrays in L1 on a CPU. The stages of a
// pass hand one packet on from each to the next.
#pragma once

#include "kernels/maths/random.h"
#include "kernels/storage/particle.h"

namespace spindrift::kernels {

/// A lane's part in a round of births.
struct Birth {
  int due;
  uint32_t index;     // in its block of ids
  uint32_t time_low;  // in halves, which vectorise beside the other words
  int32_t time_high;

  SPINDRIFT_PORTABLE Tick time() const { return Tick{time_high} << 32 | time_low; }
  SPINDRIFT_PORTABLE void set_time(Tick tick) {
    time_low = static_cast<uint32_t>(tick);
    time_high = static_cast<int32_t>(tick >> 32);
  }
};

/// How far a particle is with its events.
struct EventCounts {
  uint32_t collisions;  // in its life, up to the most that give births
  int reported;         // collisions in this step
  int trail_ticks;      // of this step, for which its trails are laid
  int may_lay_trail;    // in this step; conservative
};

/// Each member is uninitialised until the stage that sets it has run.
template <class Lanes>
struct Packet {
  template <class T>
  using Of = typename Lanes::template Of<T>;

  Of<Particle> particles;
  Of<Life> lives;
  Of<IdBlock> blocks;
  Of<RandomGenerator> randoms;
  Of<float> seconds;    // of the step that each lane flies for; 0 with no particle
  Of<Particle> starts;  // of the step; before that, the parent of a lane that is born
  Of<Birth> births;
  Of<EventCounts> events;
  Of<int> alive;  // at the end of the pass
};

/// Whether a stage is compiled with a feature. On a CPU one copy serves every kernel, so it has them all.
template <class Lanes>
constexpr bool compiles_in(bool is_used) {
  return is_used || !Lanes::kInlinesStages;
}

}  // namespace spindrift::kernels

// The particles that are worked on together: a warp's registers on a GPU, and arrays in L1 on a CPU. The stages of a
// pass hand one packet on from each to the next.
#pragma once

#include "kernels/geometry/box.h"
#include "kernels/maths/random.h"
#include "kernels/storage/particle.h"

namespace spindrift::kernels {

/// A lane's part in a round of births.
template <class Real>
struct BirthOf {
  Int<Real> due;
  Uint<Real> index;     // in its block of ids
  Uint<Real> time_low;  // in halves, since a packet holds words
  Uint<Real> time_high;

  SPINDRIFT_PORTABLE Like<Real, Tick> time() const {
    return convert<Tick>(convert<uint64_t>(time_high) << 32 | convert<uint64_t>(time_low));
  }
  SPINDRIFT_PORTABLE void set_time(Tick tick) {
    time_low = static_cast<uint32_t>(tick);
    time_high = static_cast<uint32_t>(tick >> 32);
  }
};
using Birth = BirthOf<float>;

/// How far a particle is with its events.
template <class Real>
struct EventCountsOf {
  Uint<Real> collisions;    // in its life, up to the most that give births
  Int<Real> reported;       // collisions in this step
  Int<Real> trail_ticks;    // of this step, for which its trails are laid
  Int<Real> may_lay_trail;  // in this step; conservative
};
using EventCounts = EventCountsOf<float>;

/// Each member is uninitialised until the stage that sets it has run.
template <class Lanes>
struct Packet {
  template <class T>
  using Of = typename Lanes::template Of<T>;
  using Real = typename Lanes::Real;

  Of<Particle> particles;
  Of<Life> lives;
  Of<IdBlock> blocks;
  Of<RandomGenerator> randoms;
  Of<float> seconds;    // of the step that each lane flies for; 0 with no particle
  Of<Particle> starts;  // of the step; before that, the parent of a lane that is born
  Of<Birth> births;
  Of<EventCounts> events;
  Of<bool> alive;            // at the end of the pass
  int used = Lanes::kWidth;  // the lanes from this on are empty
};

/// The box round the particles that fly in this step, of the lanes that share this thread.
SPINDRIFT_PORTABLE Box bounds_of(const auto& seconds, const auto&... particles) {
  const auto place = [](auto time, const auto& particle) {
    return choose(time > 0, particle.position, decltype(particle.position)(kVacant));
  };
  return Box::round(map(place, seconds, particles)...);
}

/// Whether a stage is compiled with a feature. On a CPU one copy serves every kernel, so it has them all.
template <class Lanes>
constexpr bool compiles_in(bool is_used) {
  return is_used || !Lanes::kInlinesStages;
}

}  // namespace spindrift::kernels

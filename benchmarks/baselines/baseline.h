// The fountain's frame as other systems do it: births, gravity, drag, an attractor, a floor, deaths, and a
// 24-byte draw record. They take one Euler step, with every setting a compile-time constant.
#pragma once

#include <cstdint>
#include <memory>

namespace spindrift::baselines {

class Baseline {
 public:
  Baseline() = default;
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;
  virtual ~Baseline() = default;

  virtual void frame() = 0;
  virtual int64_t alive() = 0;
  /// Of its own state. The integrators differ, so it is never Spindrift's.
  virtual uint64_t hash() = 0;
};

/// Lives are uniform from 60 to 120 steps.
constexpr int kMeanLifeSteps = 90;

/// An array of structs with lists of the live and dead slots, kept with atomics, as in bevy_hanabi.
std::unique_ptr<Baseline> index_lists(int births_per_step);
/// `transform` to step, `remove_if` to compact, and `transform` to write records.
std::unique_ptr<Baseline> thrust_pipeline(int births_per_step);
/// A vector of structs for each thread, with swap-and-pop on death.
std::unique_ptr<Baseline> plain_cpu(int births_per_step, int threads);

}  // namespace spindrift::baselines

#pragma once

#include <algorithm>
#include <chrono>

#include "benchmarks/harness.h"

namespace spindrift::benchmarks {

/// The median by the host's clock, for work that is more than the device's. `prepare` is not timed.
inline double wall_milliseconds(const std::function<void()>& work, const std::function<void()>& prepare,
                                size_t count = 7) {
  std::vector<double> rounds(count);
  for (double& round : rounds) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    round = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

}  // namespace spindrift::benchmarks

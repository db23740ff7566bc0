#include "benchmarks/harness.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spindrift::benchmarks {
namespace {

std::string judged(double value, double target, std::string_view unit, bool met) {
  return fmt::format("{:.3g}{} (target {:g}: {})", value, unit, target, met ? "met" : "MISSED");
}

}  // namespace

double Bench::time(const std::function<void()>& work, int calls_in_round) const {
  constexpr int kRounds = 7;
  Simulation clock(Scene{}, options);
  std::vector<double> rounds = time_each(clock, kRounds, [&] {
    for (int call = 0; call < calls_in_round; ++call) work();
  });
  std::ranges::sort(rounds);
  return rounds[kRounds / 2] / calls_in_round;
}

Simulation settled(const Bench& bench, const Scene& scene) {
  Simulation simulation(scene, bench.options);
  simulation.advance_to_own_frame(std::ceil(estimate_peak(scene).time) + 1);
  return simulation;
}

double time_frames(const Bench& bench, Simulation& simulation) {
  return bench.time([&] { simulation.advance_to_own_frame(simulation.time_after(1)); }, bench.on_gpu() ? 10 : 3);
}

void print_heading(std::string_view title) {
  fmt::print("\n{:<34}{:>12}{:>11}  {:<16}\n", title, "count", "ms", "hash");
}

void print_row(std::string_view name, int64_t count, double milliseconds, uint64_t hash, std::string_view remark) {
  fmt::print("{:<34}{:>12}{:>11.4f}  {:016x}  {}\n", name, count, milliseconds, hash, remark);
  std::fflush(stdout);
}

std::string at_least(double value, double target, std::string_view unit) {
  return judged(value, target, unit, value >= target);
}
std::string at_most(double value, double target, std::string_view unit) {
  return judged(value, target, unit, value <= target);
}

}  // namespace spindrift::benchmarks

// What the benchmarks share: one way to time, and one way to print a row beside its target.
#pragma once

#include "spindrift/simulation.h"
#include "spindrift/timing.h"

namespace spindrift::benchmarks {

struct Bench {
  Options options;
  double copy_bandwidth = 0;  // bytes a second
  std::vector<double> counts;

  bool on_gpu() const { return options.device == DeviceKind::cuda; }
  /// The median milliseconds of `work` on the device, over rounds of several calls.
  double time(const std::function<void()>& work, int calls_in_round = 10) const;
};

/// A simulation that has reached its steady state.
Simulation settled(const Bench& bench, const Scene& scene);
/// The milliseconds for one step and its draw records.
double time_frames(const Bench& bench, Simulation& simulation);

void print_heading(std::string_view title);
void print_row(std::string_view name, int64_t count, double milliseconds, uint64_t hash, std::string_view remark);
/// "3.2x (target 3: met)"
std::string at_least(double value, double target, std::string_view unit);
std::string at_most(double value, double target, std::string_view unit);

void run_frames(const Bench& bench);
void run_features(const Bench& bench);
void run_deformers(const Bench& bench);
void run_contacts(const Bench& bench);
void run_exports(const Bench& bench);
void run_small_scenes(const Bench& bench);
void run_reload(const Bench& bench);
void run_baking(const Bench& bench);
void run_pictures(const Bench& bench);
void run_starts(const Bench& bench);
void run_renders(const Bench& bench);

}  // namespace spindrift::benchmarks

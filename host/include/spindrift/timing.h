// Measures a simulation, for benchmarks and profiling tools.
#pragma once

#include "spindrift/simulation.h"

namespace spindrift {

struct StageTime {
  std::string_view name;
  double milliseconds;
};

/// Runs `work`, and returns how long the simulation's device took over each stage of it, in order.
std::vector<StageTime> time_stages(Simulation& simulation, const std::function<void()>& work);

/// Runs `work` that many times with no wait between, and returns how long that device took over each.
std::vector<double> time_each(Simulation& simulation, int times, const std::function<void()>& work);

/// The bytes that one step and its draw records must read and write, with the particles as they are now.
size_t bytes_moved_by_frame(Simulation& simulation);

/// The bytes a second, read and written, of a large copy within the memory of the device that these options open.
double measure_copy_bandwidth(const Options& options);

}  // namespace spindrift

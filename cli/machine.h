// What `bench` needs of the machine that the simulation does not: its make, its cache, its load, and the profiler's
// switch.
#pragma once

#include "spindrift/simulation.h"

namespace spindrift::cli {

struct Machine {
  std::string processor;
  std::string driver;      // empty on the CPU
  size_t cache_bytes = 0;  // of the last level; 0 if it is not known
};

/// `options` are those of a simulation, with the device chosen.
Machine describe_machine(const Options& options);

/// In seconds, summed over this process's threads.
struct ThreadTimes {
  double running = 0;
  double waiting = 0;  // ready to run, with no core free
};
ThreadTimes thread_times();

/// Waits for the device, and then starts or stops the recording of Nsight. On the CPU there is none to switch.
void switch_profiler(Simulation& simulation, bool on);

}  // namespace spindrift::cli

// The clock of a player, and the checkpoints that let it go back in a scene with a history.
#pragma once

#include <chrono>
#include <map>

#include "spindrift/simulation.h"

namespace spindrift {

class Timeline {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Checkpoints are kept in the host's memory, and thinned to fit in this much of it.
  explicit Timeline(size_t most_bytes = size_t{1} << 30) : most_bytes_(most_bytes) {}

  bool playing = true;
  double speed = 1;
  /// At the end, playing starts again if this is set, and otherwise makes the timeline longer.
  bool loops = false;
  double length = 10;

  double time() const { return time_; }
  /// Throws InputError unless the time is one that a scene can name.
  void seek(double seconds);
  /// Pauses, and goes that many whole steps on or back.
  void step(int64_t steps, const Scene& scene);
  /// Advances the clock by elapsed real time, but by at most a quarter of a second: catching up after a stall would
  /// only cause another.
  void pass(Seconds elapsed);

  /// Call this with each new simulation, which may be unstarted. If its particles move exactly as in `last`, the
  /// checkpoints are kept, and the state is copied from `last` when that is quicker than seeking.
  void adopt(Simulation& simulation, Simulation* last = nullptr);
  /// Simulates towards `time()` for about `budget`, and returns the time to draw: `time()` if that is now a short
  /// advance away, or else the earlier time reached. The clock is paused until the simulation catches up.
  double approach(Simulation& simulation, Seconds budget = Seconds(0.05));
  bool is_catching_up() const { return is_catching_up_; }

  std::vector<double> checkpoint_times() const;
  size_t checkpoint_bytes() const;

 private:
  void go_to_nearest_start(Simulation& simulation, int64_t goal) const;
  void keep_checkpoint(Simulation& simulation, int64_t step);

  size_t most_bytes_;
  double time_ = 0;
  Seconds last_seek_{0};
  bool is_catching_up_ = false;
  std::map<int64_t, Snapshot> checkpoints_;  // by step
  int64_t spacing_ = 1;                      // steps between them
  int64_t stride_ = 1;                       // steps between checks of the budget
};

}  // namespace spindrift

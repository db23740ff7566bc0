// Times a simulation's frames, for `bench`.
#pragma once

#include "cli/arguments.h"

namespace spindrift::cli {

/// In milliseconds.
struct FrameTimes {
  struct Stage {
    std::string name;
    double in_median_frame;
    double p95;
  };

  std::vector<double> samples;
  std::vector<Stage> stages;  // they add up to the median
  /// How long the threads waited for a core, as a share of how long they ran.
  double waiting_share = 0;

  double percentile(double share) const;
};

class FrameTimer {
 public:
  /// Takes the simulation to the first whole step from that time, and warms it up. Its frames have no picture.
  FrameTimer(const Arguments& arguments, Simulation& simulation, double seconds);

  /// Goes back to the start, and adds the picture to the frames.
  void add_picture();
  /// Runs `--frames` frames.
  FrameTimes time();
  /// On a GPU, times the stages in further frames, since its timing events would slow the frame itself.
  void add_stages(FrameTimes& times);
  /// Runs frames up to the last of that range, and has the profiler record those in it.
  void profile(std::pair<int64_t, int64_t> range);

 private:
  void warm_up();
  void run_frame();
  FrameTimes time_with_stages(int frames);

  const Arguments& arguments_;
  Simulation& simulation_;
  double start_;
  std::function<void(double)> paint_;
};

}  // namespace spindrift::cli

#include "cli/frame_timer.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cli/commands.h"
#include "cli/machine.h"
#include "cli/terminal.h"
#include "spindrift/timing.h"

namespace spindrift::cli {
namespace {

// Fixed, so that the hash after the timed frames is the same on every device.
constexpr int kWarmUpFrames = 3;
constexpr int kStagedFrames = 20;
constexpr const char* kRest = "other";

double percentile_of(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

double milliseconds_for(const auto& work) {
  const auto started = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
}

}  // namespace

double FrameTimes::percentile(double share) const { return percentile_of(samples, share); }

FrameTimer::FrameTimer(const Arguments& arguments, Simulation& simulation, double seconds)
    : arguments_(arguments), simulation_(simulation), start_(seconds) {
  warm_up();
}

void FrameTimer::add_picture() {
  paint_ = make_painter(arguments_, simulation_);
  warm_up();
}

void FrameTimer::warm_up() {
  simulation_.advance_to(start_);
  const double early_steps = (start_ - simulation_.time_after(0)) * simulation_.scene().simulation.steps_per_second;
  if (early_steps > 1e-6) simulation_.advance_to(simulation_.time_after(1));
  for (int index = 0; index < kWarmUpFrames; ++index) run_frame();
}

void FrameTimer::run_frame() {
  stop_if_interrupted();
  if (paint_) return paint_(simulation_.time_after(1));
  simulation_.advance_to_own_frame(simulation_.time_after(1));
}

FrameTimes FrameTimer::time() {
  const ThreadTimes before = thread_times();
  FrameTimes times;
  if (paint_ || simulation_.options().device == DeviceKind::cpu) {
    times = time_with_stages(arguments_.timed_frames);
  } else {
    times.samples = time_each(simulation_, arguments_.timed_frames, [this] { run_frame(); });
  }
  const ThreadTimes after = thread_times();
  // Linux adds up the running time only at its ticks, so a short run may seem to have none.
  constexpr double kTick = 0.01;
  times.waiting_share = (after.waiting - before.waiting) / std::max(after.running - before.running, kTick);
  return times;
}

FrameTimes FrameTimer::time_with_stages(int frames) {
  FrameTimes times;
  nlohmann::ordered_map<std::string, std::vector<double>> totals;
  std::vector<double> rests;
  for (int index = 0; index < frames; ++index) {
    // OpenGL's work is not on the simulation's stream, so only the wall clock sees all of a frame.
    const auto frame = [&] { times.samples.push_back(milliseconds_for([this] { run_frame(), simulation_.wait(); })); };
    const std::vector<StageTime> stages = time_stages(simulation_, std::cref(frame));
    rests.push_back(times.samples.back());
    for (const StageTime& stage : stages) {
      std::vector<double>& total = totals[std::string(stage.name)];
      total.resize(frames);
      total[index] += stage.milliseconds;
      rests.back() -= stage.milliseconds;
    }
  }
  totals[kRest] = rests;
  const auto median = std::ranges::find(times.samples, times.percentile(0.5)) - times.samples.begin();
  for (const auto& [name, total] : totals) times.stages.push_back({name, total[median], percentile_of(total, 0.95)});
  return times;
}

void FrameTimer::add_stages(FrameTimes& times) {
  if (!times.stages.empty()) return;
  const FrameTimes staged = time_with_stages(kStagedFrames);
  times.stages = staged.stages;
  const double slowed_by = staged.percentile(0.5) - times.percentile(0.5);
  times.stages.back().in_median_frame -= slowed_by;
  times.stages.back().p95 -= slowed_by;
}

void FrameTimer::profile(std::pair<int64_t, int64_t> range) {
  for (int64_t index = 0; index <= range.second; ++index) {
    if (index == range.first) switch_profiler(simulation_, true);
    run_frame();
  }
  switch_profiler(simulation_, false);
}

}  // namespace spindrift::cli

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "cli/commands.h"
#include "cli/terminal.h"

namespace spindrift::cli {
namespace {

// Fixed, so that the hash after them is the same on every device.
constexpr int kWarmUpFrames = 3;
constexpr int kTimedFrames = 40;
constexpr int kStagedFrames = 7;

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

/// The median of each stage. The marks between stages cost a little, so these are frames of their own.
Json time_stages(Simulation& simulation, const std::function<void()>& frame) {
  std::vector<std::vector<StageTime>> frames;
  frames.reserve(kStagedFrames);
  for (int index = 0; index < kStagedFrames; ++index) frames.push_back(simulation.time_stages(frame));
  Json stages = Json::object();
  for (const StageTime& stage : frames.back()) {
    std::vector<double> totals(frames.size());
    for (size_t index = 0; index < frames.size(); ++index) {
      for (const StageTime& other : frames[index]) totals[index] += other.name == stage.name ? other.milliseconds : 0;
    }
    stages[std::string(stage.name)] = percentile(totals, 0.5);
  }
  return stages;
}

std::vector<double> time_by_the_clock(const std::function<void()>& frame) {
  std::vector<double> milliseconds(kTimedFrames);
  for (double& taken : milliseconds) {
    const auto started = std::chrono::steady_clock::now();
    frame();
    taken = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
  }
  return milliseconds;
}

Json measure(const Arguments& arguments, Simulation& simulation) {
  const double steps_per_second = simulation.scene().simulation.steps_per_second;
  simulation.advance_to(std::ceil(estimate_peak(simulation.scene()).time * steps_per_second) / steps_per_second);
  const FrameTarget target{simulation.own_frame_memory()};
  const std::function<void()> frame = [&] {
    stop_if_interrupted();
    simulation.advance_to(simulation.time_after(1), target);
  };
  for (int index = 0; index < kWarmUpFrames; ++index) frame();
  std::vector<double> times = simulation.time_each(kTimedFrames, frame);
  const double gb_per_s = static_cast<double>(simulation.bytes_moved_by_frame()) / percentile(times, 0.5) * 1e-6;
  const int64_t alive = simulation.census().total.alive;
  const uint64_t hash = simulation.hash();
  Json stages = time_stages(simulation, frame);

  if (arguments.draw) {
    // OpenGL's work is not on the simulation's stream, so only the wall clock sees all of it.
    const auto paint = make_painter(arguments, simulation);
    paint(simulation.time());
    const auto frame_and_picture = [&] {
      stop_if_interrupted();
      paint(simulation.time_after(1));
    };
    times = time_by_the_clock(frame_and_picture);
    stages = time_stages(simulation, frame_and_picture);
  }
  return {{"alive", alive},
          {"frame_ms", percentile(times, 0.5)},
          {"p95_ms", percentile(times, 0.95)},
          {"gb_per_s", gb_per_s},
          {"hash", hex(hash)},
          {"stages", stages}};
}

void print_table(const Json& report) {
  fmt::print("{}; a copy moves {:.0f} GB/s\n", report["device"].get<std::string>(),
             report["copy_gb_per_s"].get<double>());
  fmt::print("{:>12}{:>11}{:>11}{:>8}  {:<16}  {}\n", "alive", "frame ms", "p95 ms", "GB/s", "hash", "stages, ms");
  for (const Json& result : report["results"]) {
    std::vector<std::string> stages;
    for (const auto& stage : result["stages"].items())
      stages.push_back(fmt::format("{} {:.3f}", stage.key(), stage.value().get<double>()));
    fmt::print("{:>12}{:>11.4f}{:>11.4f}{:>8.0f}  {}  {}\n", result["alive"].get<int64_t>(),
               result["frame_ms"].get<double>(), result["p95_ms"].get<double>(), result["gb_per_s"].get<double>(),
               result["hash"].get<std::string>(), fmt::join(stages, ", "));
  }
}

}  // namespace

void bench(const Arguments& arguments) {
  std::vector<Scene> scenes(std::max<size_t>(arguments.counts.size(), 1), arguments.load_unscaled());
  for (size_t index = 0; index < arguments.counts.size(); ++index)
    scale_to_count(scenes[index], parse_count(arguments.counts[index]));
  for (const Scene& scene : scenes) footprint_of(scene);  // refuses one past a limit before any is timed

  // First, because a driver stays busy for a while with the memory that a large scene has freed.
  const double copy_gb_per_s = measure_copy_bandwidth(arguments.options()) / 1e9;
  Json results = Json::array();
  for (Scene& scene : scenes) {
    Simulation simulation = start(std::move(scene), arguments.options());
    if (results.empty()) announce_device(arguments, simulation);
    results.push_back(measure(arguments, simulation));
  }
  const Json report{
      {"device", describe_device(arguments.options())}, {"copy_gb_per_s", copy_gb_per_s}, {"results", results}};
  arguments.json ? print_json(report) : print_table(report);
}

}  // namespace spindrift::cli

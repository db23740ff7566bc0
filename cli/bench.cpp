#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cli/bench_report.h"
#include "cli/commands.h"
#include "cli/machine.h"
#include "cli/version.h"
#include "spindrift/timing.h"

namespace spindrift::cli {
namespace {

// Fixed, so that the hash after them is the same on every device.
constexpr int kWarmUpFrames = 3;
constexpr int kTimedFrames = 40;
constexpr int kStagedFrames = 20;
constexpr int kMostProfiledFrames = 10'000;

using Frame = std::function<void()>;

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

/// Times the stages in separate frames, since the timing events cost a little. A stage may run many times in a frame.
void add_stages(Json& result, Simulation& simulation, const Frame& frame) {
  nlohmann::ordered_map<std::string, std::vector<double>> totals;
  for (int index = 0; index < kStagedFrames; ++index) {
    for (const StageTime& stage : time_stages(simulation, frame)) {
      std::vector<double>& times = totals[std::string(stage.name)];
      times.resize(kStagedFrames);
      times[index] += stage.milliseconds;
    }
  }
  result["stages"] = result["stages_p95"] = Json::object();
  for (const auto& [name, times] : totals) {
    result["stages"][name] = percentile(times, 0.5);
    result["stages_p95"][name] = percentile(times, 0.95);
  }
}

std::vector<double> time_by_the_clock(const Frame& frame) {
  std::vector<double> milliseconds(kTimedFrames);
  for (double& taken : milliseconds) {
    const auto started = std::chrono::steady_clock::now();
    frame();
    taken = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count();
  }
  return milliseconds;
}

/// Runs the profiled frames. They come last, so that the profiler slows no timed frame.
void profile(Simulation& simulation, const Frame& frame, std::pair<int64_t, int64_t> range) {
  for (int64_t index = 0; index <= range.second; ++index) {
    if (index == range.first) switch_profiler(simulation, true);
    frame();
  }
  switch_profiler(simulation, false);
}

Json measure(const Arguments& arguments, Simulation& simulation, double copy_gb_per_s, size_t cache_bytes) {
  const double steps_per_second = simulation.scene().simulation.steps_per_second;
  simulation.advance_to(std::ceil(estimate_peak(simulation.scene()).time * steps_per_second) / steps_per_second);
  Frame frame = [&] {
    stop_if_interrupted();
    simulation.advance_to_own_frame(simulation.time_after(1));
  };
  for (int index = 0; index < kWarmUpFrames; ++index) frame();
  std::vector<double> times = time_each(simulation, kTimedFrames, frame);
  const size_t bytes = bytes_moved_by_frame(simulation);
  const double gb_per_s = static_cast<double>(bytes) / percentile(times, 0.5) * 1e-6;
  Json result{{"alive", simulation.census().total.alive},
              {"hash", hex(simulation.hash())},
              {"bytes_moved", bytes},
              {"gb_per_s", gb_per_s},
              {"share_of_copy", gb_per_s / copy_gb_per_s},
              // Positions and velocities are a third of the bytes, and are written where they were read.
              {"fits_in_cache", bytes * 2 / 3 <= cache_bytes}};

  if (arguments.draw) {
    // OpenGL's work is not on the simulation's stream, so only the wall clock sees all of it.
    const auto paint = make_painter(arguments, simulation);
    paint(simulation.time());
    frame = [&simulation, paint] {
      stop_if_interrupted();
      paint(simulation.time_after(1));
    };
    times = time_by_the_clock(frame);
  }
  result["frame_ms"] = percentile(times, 0.5);
  result["p95_ms"] = percentile(times, 0.95);
  add_stages(result, simulation, frame);
  if (const auto range = arguments.profiled_range(kMostProfiledFrames)) profile(simulation, frame, *range);
  return result;
}

Json describe_run(const Arguments& arguments, const Options& options) {
  const Machine machine = describe_machine(options);
  const glm::ivec2 size = arguments.picture_size();
  return {{"scene", std::filesystem::path(arguments.scene).stem().string()},
          {"picture", arguments.draw ? Json{size.x, size.y} : Json()},
          {"version", version()},
          {"commit", commit()},
          {"device", describe_device(options)},
          {"processor", machine.processor},
          {"driver", machine.driver.empty() ? Json() : Json(machine.driver)},
          {"cache_bytes", machine.cache_bytes},
          {"copy_gb_per_s", measure_copy_bandwidth(options) / 1e9}};
}

}  // namespace

void bench(const Arguments& arguments) {
  std::vector<Scene> scenes(std::max<size_t>(arguments.counts.size(), 1), arguments.load_unscaled());
  for (size_t index = 0; index < arguments.counts.size(); ++index)
    scale_to_count(scenes[index], parse_count(arguments.counts[index]));
  for (const Scene& scene : scenes)
    footprint_of(scene, arguments.options());  // refuses one past a limit before any is timed
  const Json earlier = arguments.compare.empty() ? Json() : read_report(arguments.compare);
  const bool profiled = arguments.profiled_range(kMostProfiledFrames).has_value();
  const Options options = Simulation({}, arguments.options()).options();
  if (profiled && options.device != DeviceKind::cuda)
    notice("--profile-frames: Nsight records nothing, since the simulation is on the CPU");

  // Measure the machine first, because the driver stays busy for a while after a large scene frees its memory.
  Json report = describe_run(arguments, options);
  Json results = Json::array();
  for (Scene& scene : scenes) {
    Simulation simulation = start(std::move(scene), options);
    if (results.empty()) announce_device(arguments, simulation);
    results.push_back(measure(arguments, simulation, report["copy_gb_per_s"], report["cache_bytes"]));
    warn_of_losses(simulation);
  }
  report["results"] = results;
  if (!earlier.is_null()) compare_reports(report, earlier);
  arguments.json ? print_json(report) : print_report(report);
}

}  // namespace spindrift::cli

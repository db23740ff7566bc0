#include <fmt/format.h>

#include <algorithm>

#include "cli/bench_report.h"
#include "cli/commands.h"
#include "cli/frame_timer.h"
#include "cli/machine.h"
#include "cli/version.h"
#include "spindrift/timing.h"

namespace spindrift::cli {
namespace {

constexpr int kMostProfiledFrames = 10'000;
/// Of the time that they ran for. An idle machine keeps threads waiting for far less.
constexpr double kMostWaiting = 0.1;

/// One number of threads, and what it can move.
struct Setup {
  Options options;
  double copy_gb_per_s;
};

double start_time(const Arguments& arguments, const Scene& scene) {
  return arguments.time ? *arguments.time : estimate_peak(scene).time;
}

Json describe_times(const FrameTimes& times) {
  Json result{{"frame_ms", times.percentile(0.5)},
              {"least_ms", times.percentile(0)},
              {"p95_ms", times.percentile(0.95)},
              {"busy", times.waiting_share > kMostWaiting}};
  for (const FrameTimes::Stage& stage : times.stages) {
    result["stages"][stage.name] = stage.in_median_frame;
    result["stages_p95"][stage.name] = stage.p95;
  }
  result["samples_ms"] = times.samples;
  return result;
}

void warn_if_busy(const FrameTimes& times) {
  if (times.waiting_share <= kMostWaiting) return;
  notice(
      fmt::format("the machine was too busy to measure: threads waited for a core for {:.0f}% as long as they ran; "
                  "stop other work, or lower --threads",
                  100 * times.waiting_share));
}

void warn_if_unsteady(int64_t first, int64_t last) {
  if (2 * std::min(first, last) >= std::max(first, last)) return;
  notice(fmt::format(
      "{} particles were alive at the first timed frame and {} at the last; lower --frames, or choose a --time", first,
      last));
}

Json measure(const Arguments& arguments, Simulation& simulation, double copy_gb_per_s, size_t cache_bytes) {
  FrameTimer timer(arguments, simulation, start_time(arguments, simulation.scene()));
  const double started_at = simulation.time();
  const int64_t alive_at_start = simulation.census().total.alive;
  FrameTimes times = timer.time();
  const size_t bytes = bytes_moved_by_frame(simulation);
  const double gb_per_s = static_cast<double>(bytes) / times.percentile(0.5) * 1e-6;
  const bool on_cpu = simulation.options().device == DeviceKind::cpu;
  Json result{{"alive", simulation.census().total.alive},
              {"threads", on_cpu ? Json(simulation.options().threads) : Json()},
              {"time", started_at},
              {"hash", hex(simulation.hash())},
              {"bytes_moved", bytes},
              {"gb_per_s", gb_per_s},
              {"share_of_copy", gb_per_s / copy_gb_per_s},
              // Positions and velocities are a third of the bytes, and are written where they were read.
              {"fits_in_cache", bytes * 2 / 3 <= cache_bytes}};
  if (arguments.draw) {
    timer.add_picture();
    times = timer.time();
  }
  warn_if_unsteady(alive_at_start, result["alive"]);
  timer.add_stages(times);
  warn_if_busy(times);
  result.update(describe_times(times));
  // Last, so that the profiler slows no timed frame.
  if (const auto range = arguments.profiled_range(kMostProfiledFrames)) timer.profile(*range);
  return result;
}

/// The scene with no births but those of that emitter and its ancestors. With no name, it has none at all.
Scene with_births_of(Scene scene, std::optional<std::string> name) {
  std::vector<std::string> kept;
  while (name) {
    kept.push_back(*name);
    const Emitter& emitter = *std::ranges::find(scene.emitters, *name, &Emitter::name);
    name = emitter.parent ? std::optional(emitter.parent->emitter) : std::nullopt;
  }
  for (Emitter& emitter : scene.emitters) {
    if (std::ranges::count(kept, emitter.name) > 0) continue;
    emitter.rate = {};
    emitter.bursts.clear();
    emitter.parent.reset();
  }
  return scene;
}

/// Emitters share launches, so no stage is one emitter's. Each is timed by what its births add to a frame.
Json measure_emitters(const Arguments& arguments, const Scene& scene, const Options& options) {
  struct Cost {
    double milliseconds;
    double spread;
    int64_t alive;
  };
  const auto cost_with = [&](const std::optional<std::string>& name) {
    Simulation simulation = start(with_births_of(scene, name), options);
    FrameTimer timer(arguments, simulation, start_time(arguments, scene));
    if (arguments.draw) timer.add_picture();
    const FrameTimes times = timer.time();
    warn_if_busy(times);
    return Cost{times.percentile(0.5), (times.percentile(0.75) - times.percentile(0.25)) / 2,
                simulation.census().total.alive};
  };
  const Cost empty = cost_with(std::nullopt);
  std::map<std::string, Cost> costs;
  for (const Emitter& emitter : scene.emitters) costs[emitter.name] = cost_with(emitter.name);
  Json emitters = Json::array();
  for (const Emitter& emitter : scene.emitters) {
    const Cost with = costs.at(emitter.name);
    const Cost without = emitter.parent ? costs.at(emitter.parent->emitter) : empty;
    emitters.push_back({{"name", emitter.name},
                        {"alive", with.alive - without.alive},
                        {"adds_ms", with.milliseconds - without.milliseconds},
                        {"spread_ms", with.spread + without.spread}});
  }
  return {{"empty_frame_ms", empty.milliseconds}, {"emitters", emitters}};
}

std::vector<Setup> measure_setups(const Arguments& arguments) {
  const Options chosen = Simulation({}, arguments.options()).options();
  if (arguments.threads.size() > 1 && chosen.device != DeviceKind::cpu)
    throw InputError("--threads: a list is for the CPU; add --device cpu");
  std::vector<Setup> setups(std::max<size_t>(arguments.threads.size(), 1), {chosen, 0});
  for (size_t index = 0; index < arguments.threads.size(); ++index)
    setups[index].options.threads = arguments.threads[index];
  for (Setup& setup : setups) setup.copy_gb_per_s = measure_copy_bandwidth(setup.options) / 1e9;
  return setups;
}

Json describe_run(const Arguments& arguments, const Setup& setup) {
  const Machine machine = describe_machine(setup.options);
  const glm::ivec2 size = arguments.picture_size();
  return {{"scene", std::filesystem::path(arguments.scene).stem().string()},
          {"settings", arguments.settings},
          {"picture", arguments.draw ? Json{size.x, size.y} : Json()},
          {"sprites", arguments.draw ? Json(arguments.sprites) : Json()},
          {"version", version()},
          {"commit", commit()},
          {"device", describe_device(setup.options)},
          {"processor", machine.processor},
          {"driver", machine.driver.empty() ? Json() : Json(machine.driver)},
          {"cache_bytes", machine.cache_bytes},
          {"copy_gb_per_s", setup.copy_gb_per_s}};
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

  // Measure the machine first, because the driver stays busy for a while after a large scene frees its memory.
  const std::vector<Setup> setups = measure_setups(arguments);
  if (profiled && setups.front().options.device != DeviceKind::cuda)
    notice("--profile-frames: Nsight records nothing, since the simulation is on the CPU");
  if (!arguments.draw && (!arguments.size.empty() || arguments.sprites != "auto"))
    notice("--size and --sprites change nothing without --draw");
  Json report = describe_run(arguments, setups.front());
  Json results = Json::array();
  for (const Scene& scene : scenes) {
    for (const Setup& setup : setups) {
      {
        Simulation simulation = start(scene, setup.options);
        if (results.empty()) announce_device(arguments, simulation);
        results.push_back(measure(arguments, simulation, setup.copy_gb_per_s, report["cache_bytes"]));
        warn_of_losses(simulation);
      }
      if (arguments.by_emitter) results.back().update(measure_emitters(arguments, scene, setup.options));
    }
  }
  report["results"] = results;
  if (!earlier.is_null()) compare_reports(report, earlier);
  arguments.json ? print_json(report) : print_report(report);
}

}  // namespace spindrift::cli

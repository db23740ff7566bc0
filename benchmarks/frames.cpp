// The fountain's frame and its advance, beside the baselines.

#include <fmt/format.h>

#include <cmath>

#include "benchmarks/baselines/baseline.h"
#include "benchmarks/harness.h"

namespace spindrift::benchmarks {
namespace {

/// Returns the baseline's milliseconds for a frame.
double compare(const Bench& bench, std::string_view name, std::unique_ptr<baselines::Baseline> baseline,
               int warm_up_frames, double our_milliseconds, double target) {
  for (int frame = 0; frame < warm_up_frames; ++frame) baseline->frame();
  const double milliseconds = bench.time([&] { baseline->frame(); }, bench.on_gpu() ? 10 : 3);
  print_row(name, baseline->alive(), milliseconds, baseline->hash(),
            at_least(milliseconds / our_milliseconds, target, "x ours"));
  return milliseconds;
}

/// Goes on by the longest lifetime at a time. Only the particles alive at the end are simulated, each from
/// its birth, and only those steps count: the rate times half the mean square of the lifetime.
void time_advancing(const Bench& bench, Simulation& simulation, double plain_milliseconds) {
  const Emitter& spray = simulation.scene().emitters[0];
  const double shortest = spray.lifetime.min;
  const double longest = spray.lifetime.max;
  const double mean_square = (shortest * shortest + shortest * longest + longest * longest) / 3;
  const double steps = spray.rate.value * mean_square / 2 * simulation.scene().simulation.steps_per_second;

  const double milliseconds = bench.time([&] { simulation.advance_to(std::round(simulation.time()) + longest); }, 1);
  const int64_t alive = simulation.census().total.alive;
  const double giga_steps = steps / milliseconds * 1e-6;
  const double plain_giga_steps = static_cast<double>(alive) / plain_milliseconds * 1e-6;
  print_row("Spindrift, advancing 2 s", alive, milliseconds, simulation.hash(),
            bench.on_gpu() ? at_least(giga_steps, 200, " G steps/s")
                           : fmt::format("{:.3g} G steps/s, {}", giga_steps,
                                         at_least(giga_steps / plain_giga_steps, 6, "x plain")));
}

}  // namespace

void run_frames(const Bench& bench) {
  for (const double count : bench.counts) {
    print_heading(fmt::format("The fountain at {:g}M", count / 1e6));
    Scene scene = load_scene("fountain");
    scale_to_count(scene, count);
    Simulation simulation = settled(bench, scene);
    const double ours = time_frames(bench, simulation);
    const auto bytes = static_cast<double>(bytes_moved_by_frame(simulation));
    const int64_t alive = simulation.census().total.alive;
    const double bandwidth = bytes / ours * 1e3;
    const double share = 100 * bandwidth / bench.copy_bandwidth;
    const Footprint footprint = footprint_of(scene);
    print_row("Spindrift, frame", alive, ours, simulation.hash(),
              fmt::format("{:.0f} GB/s, {}; {:.0f} B a particle; {:.1f} B a slot", bandwidth / 1e9,
                          bench.on_gpu() && count >= 16e6 ? at_least(share, 90, "% of copy")
                                                          : fmt::format("{:.0f}% of copy", share),
                          bytes / static_cast<double>(alive),
                          static_cast<double>(footprint.state_bytes) / static_cast<double>(footprint.slots[0])));

    const auto births = static_cast<int>(count / baselines::kMeanLifeSteps);
    double plain = 0;
    if (!bench.on_gpu()) {
      plain =
          compare(bench, "plain C++, frame", baselines::plain_cpu(births, simulation.options().threads), 125, ours, 2);
    } else if constexpr (SPINDRIFT_HAS_CUDA) {
      // The lists take several lifetimes to become as shuffled as they stay.
      if (count <= 2e8) compare(bench, "index lists, frame", baselines::index_lists(births), 600, ours, 3);
      if (count <= 2e8) compare(bench, "Thrust, frame", baselines::thrust_pipeline(births), 130, ours, 3);
    }
    time_advancing(bench, simulation, plain);
  }
}

}  // namespace spindrift::benchmarks

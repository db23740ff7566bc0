// How many particles a scene has alive, from its schedules alone, and scaling it to a wanted number.

#include "host/emission/population.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/emission/timetable.h"
#include "host/scene/keys.h"

namespace spindrift {
namespace {

constexpr double kLongLife = 1e7;  // stands in for inf
constexpr double kLatestTick = 1.0 * kernels::kMaxSteps * kernels::kTicksPerStep;

/// How one emitter's particles follow from the births at the root of its sub-emitter chain.
struct Offspring {
  Timetable births;
  double each = 1;      // particles for each of those births
  Range<double> delay;  // seconds from the root's birth to theirs
  Range<double> lifetime;
};

Offspring offspring_of(const Scene& scene, const Emitter& emitter) {
  const Range<double> lifetime(std::min(emitter.lifetime.min, kLongLife), std::min(emitter.lifetime.max, kLongLife));
  if (!emitter.parent) return {Timetable(emitter, scene.simulation.steps_per_second), 1, 0.0, lifetime};
  const Parent& link = *emitter.parent;
  Offspring offspring = offspring_of(scene, scene.emitters[find_named(scene.emitters, link.emitter).value()]);
  const double parent_life = (offspring.lifetime.min + offspring.lifetime.max) / 2;
  const double events =
      link.rate ? std::min<double>(std::ceil(*link.rate * parent_life), link.max_events.value_or(1 << 30)) : 1;
  offspring.each *= events * link.count;
  offspring.delay.min += link.on == Trigger::death ? offspring.lifetime.min : 0;
  offspring.delay.max += link.rate ? events / *link.rate : offspring.lifetime.max;
  offspring.lifetime = lifetime;
  return offspring;
}

double alive_at(const Offspring& offspring, double time, double ticks_per_second) {
  constexpr int kSamples = 8;
  const auto sample = [](Range<double> range, int index) {
    return std::lerp(range.min, range.max, (index + 0.5) / kSamples);
  };
  const auto born_by = [&](double seconds) {
    return offspring.births.born_by(kernels::nearest_tick(seconds * ticks_per_second));
  };
  double sum = 0;
  for (int index = 0; index < kSamples; ++index) {
    const double since = time - sample(offspring.delay, index * 3 % kSamples);
    sum += static_cast<double>(born_by(since) - born_by(since - sample(offspring.lifetime, index)));
  }
  return sum / kSamples * offspring.each;
}

/// Times at which the count may peak: where a rate changes or a burst falls, and on through a life after that.
std::vector<double> likely_peaks(const Scene& scene, const std::vector<Offspring>& emitters, double ticks_per_second) {
  constexpr size_t kMostTimes = 512;
  std::vector<double> times;
  for (const Offspring& offspring : emitters) {
    const double span = offspring.delay.max + (offspring.lifetime.max < kLongLife ? offspring.lifetime.max : 0);
    const auto add = [&](double ticks) {
      for (int eighth = 0; eighth <= 8; ++eighth)
        times.push_back(std::max(ticks / ticks_per_second + span * eighth / 8, 0.0));
    };
    add(static_cast<double>(offspring.births.born_by(-1) < offspring.births.total() ? offspring.births.next_birth(-1)
                                                                                    : 0));
    for (const auto& knot : offspring.births.knots()) add(knot.time);
    for (const auto& burst : offspring.births.bursts()) {
      const double overlapping = std::ceil(offspring.lifetime.max * ticks_per_second / burst.every);
      add(burst.time + std::min(static_cast<double>(burst.rounds - 1), overlapping) * burst.every);
    }
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  std::vector<double> chosen;
  for (size_t index = 0; index < times.size(); index += times.size() / kMostTimes + 1) chosen.push_back(times[index]);
  for (const Emitter& emitter : scene.emitters) {
    if (emitter.stop && std::isfinite(*emitter.stop)) chosen.push_back(std::max(*emitter.stop - emitter.prewarm, 0.0));
  }
  return chosen;
}

Peak peak_of(const Scene& scene, std::span<const Emitter> chosen) {
  const double ticks_per_second = scene.simulation.steps_per_second * kernels::kTicksPerStep;
  std::vector<Offspring> emitters;
  emitters.reserve(chosen.size());
  for (const Emitter& emitter : chosen) emitters.push_back(offspring_of(scene, emitter));
  Peak peak;
  for (const double time : likely_peaks(scene, emitters, ticks_per_second)) {
    // Past the end of the clock all births fall on one tick, and counting them would never end.
    if (time * ticks_per_second > kLatestTick) continue;
    double alive = 0;
    for (const Offspring& offspring : emitters) alive += alive_at(offspring, time, ticks_per_second);
    if (alive > peak.alive * 1.001) peak = {alive, time};
  }
  return peak;
}

}  // namespace

Peak estimate_peak(const Scene& scene) { return peak_of(scene, scene.emitters); }

double estimate_peak_of(const Scene& scene, const Emitter& emitter) {
  const double sampled = peak_of(scene, {&emitter, 1}).alive;
  if (!emitter.parent || emitter.parent->on != Trigger::trail || emitter.parent->max_events) return sampled;
  // Samples can miss a short trail behind a burst that lives long.
  const Emitter& parent = scene.emitters[find_named(scene.emitters, emitter.parent->emitter).value()];
  const auto mean_life = [](const Emitter& member) { return (member.lifetime.min + member.lifetime.max) / 2; };
  const double seconds = std::min(mean_life(emitter), mean_life(parent));
  return std::max(sampled,
                  estimate_peak_of(scene, parent) * emitter.parent->count * emitter.parent->rate.value() * seconds);
}

void scale_to_count(Scene& scene, double count) {
  constexpr double kMaxCount = 4e9;
  if (!(count >= 1 && count <= kMaxCount)) {
    throw InputError(fmt::format("--count: must be from 1 to the limit of {:g}, not {:g}", kMaxCount, count));
  }
  // Rounding is coarse with few particles, so the first factor is only a guess, and a second round corrects it.
  for (int round = 0; round < 2; ++round) {
    const double alive = estimate_peak(scene).alive;
    if (alive == 0) throw InputError("--count: the scene has no births to scale; give an emitter a rate or a burst");
    const double factor = count / alive;
    for (Emitter& emitter : scene.emitters) {
      emitter.rate.value *= factor;
      for (auto& key : emitter.rate.keys) key.value *= factor;
      for (Burst& burst : emitter.bursts) {
        if (burst.count > 0)
          burst.count = std::max<int64_t>(std::llround(static_cast<double>(burst.count) * factor), 1);
      }
    }
    validate(scene);
  }
}

}  // namespace spindrift

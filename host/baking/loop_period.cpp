#include "host/baking/loop_period.h"

#include <cmath>

#include "host/steppers/layout.h"

namespace spindrift {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();

double seconds_at(kernels::Tick tick, const Scene& scene) {
  return static_cast<double>(tick) / kernels::kTicksPerStep / scene.simulation.steps_per_second;
}

kernels::Tick last_birth(const Timetable& births) {
  kernels::Tick last = kernels::Tick{1} << 56;
  kernels::Tick before = births.next_birth(-kernels::kNever) - 1;
  while (last - before > 1) {
    const kernels::Tick middle = before + (last - before) / 2;
    (births.born_by(middle) < births.total() ? before : last) = middle;
  }
  return last;
}

double pattern_start(const Emitter& emitter) {
  double start = emitter.start;
  if (emitter.stop && std::isfinite(*emitter.stop)) start = *emitter.stop;
  if (!emitter.rate.keys.empty() && !emitter.rate.loop) start = std::max(start, emitter.rate.keys.back().at);
  for (const Burst& burst : emitter.bursts) start = std::max(start, burst.time);
  return start;
}

/// The seconds from a parent's birth to the last event that it can give `link`. If that has no bound, as for collisions
/// of a particle that never dies, it is 0.
double latest_event(const Emitter& parent, const Parent& link) {
  const double trail = link.on == Trigger::trail && link.max_events ? *link.max_events / link.rate.value() : kForever;
  const double latest = std::min(parent.lifetime.max, trail);
  return std::isfinite(latest) ? latest : 0;
}

/// For each emitter with no parent, the seconds from a birth to the last death that follows from it.
std::vector<double> chain_lengths(const Scene& scene) {
  std::vector<double> lengths(scene.emitters.size());
  for (size_t index = 0; index < lengths.size(); ++index) {
    const double lifetime = scene.emitters[index].lifetime.max;
    double length = std::isfinite(lifetime) ? lifetime : 0;
    size_t root = index;
    while (const auto& link = scene.emitters[root].parent) {
      root = find_named(scene.emitters, link->emitter).value();
      length += latest_event(scene.emitters[root], *link);
    }
    lengths[root] = std::max(lengths[root], length);
  }
  return lengths;
}

void keep_rounds_between(Burst& burst, double start, double end) {
  const double every = burst.every.value_or(1);
  const double rounds = burst.repeat.value_or(burst.every ? kForever : 1);
  const auto rounds_before = [&](double time) {
    return std::clamp(std::ceil((time - burst.time) / every - 1e-9), 0.0, rounds);
  };
  const double skipped = rounds_before(start);
  const double kept = rounds_before(end) - skipped;
  burst.time += skipped * every;
  burst.repeat = std::max(kept, 1.0);
  if (kept == 0) burst.count = 0;
}

}  // namespace

Steadiness steadiness_of(const Scene& scene) {
  const Layout layout(scene, /*may_grow=*/true);
  const double steps_per_second = scene.simulation.steps_per_second;
  const auto seconds = [&](kernels::Tick tick) { return seconds_at(tick, scene); };
  std::optional<double> lasting_from;
  double first_birth = kForever;
  double passing_until = 0;
  double births_until = 0;
  double longest = 0;
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    const Timetable& births = layout.timetables[index];
    if (scene.emitters[index].parent || births.total() == 0) continue;
    const double chain = static_cast<double>(layout.emitters[index].chain_steps) / steps_per_second;
    const double life = chain < kSceneTime.high / 100 ? chain : 0;  // immortal particles add no waiting time
    longest = std::max(longest, life);
    first_birth = std::min(first_birth, std::max(seconds(births.next_birth(-kernels::kNever)), 0.0));
    if (births.total() >= Timetable::kEndless) {
      lasting_from = std::max(lasting_from.value_or(0), pattern_start(scene.emitters[index]));
    } else {
      births_until = std::max(births_until, seconds(last_birth(births)));
      passing_until = std::max(passing_until, seconds(last_birth(births)) + life);
    }
  }
  if (first_birth == kForever) return {};
  const double from = lasting_from ? std::max(*lasting_from, passing_until) : first_birth;
  const bool builds_up = lasting_from || births_until > from + longest;
  return {from, builds_up ? from + longest : from, longest, layout.has_history()};
}

Runtime runtime_of(const Scene& scene, double from) {
  const std::vector<double> chains = chain_lengths(scene);
  Runtime runtime;
  for (const double chain : chains) runtime.longest_chain = std::max(runtime.longest_chain, chain);
  for (size_t index = 0; index < chains.size(); ++index) {
    const Emitter& emitter = scene.emitters[index];
    const Timetable births(emitter, scene.simulation.steps_per_second);
    if (emitter.parent || births.total() == 0) continue;
    const double chain = chains[index] > 0 ? chains[index] : runtime.longest_chain;  // immortal particles must show too
    const double first = seconds_at(births.next_birth(-kernels::kNever), scene);
    const bool is_endless = births.total() >= Timetable::kEndless;
    const double last = is_endless ? std::max({from, first, pattern_start(emitter) - emitter.prewarm})
                                   : seconds_at(last_birth(births), scene);
    runtime.end = std::max(runtime.end, last + chain);
    runtime.is_sustained |= is_endless || (births.schedule().stream.total > 0 && last - first > chain);
  }
  return runtime;
}

void keep_births_between(Scene& scene, double start, double end) {
  for (Emitter& emitter : scene.emitters) {
    if (emitter.parent) continue;
    emitter.start = std::max(emitter.start, start);
    emitter.stop = std::max(emitter.start, std::min(emitter.stop.value_or(end), end));
    for (Burst& burst : emitter.bursts) keep_rounds_between(burst, start, end);
  }
}

}  // namespace spindrift

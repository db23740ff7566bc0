#include "host/steppers/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/emission/population.h"
#include "host/scene/limits.h"
#include "host/scene/mesh_links.h"
#include "kernels/collisions/bounce.h"

namespace spindrift {
namespace {

using kernels::kChunkSize;
using kernels::Step;

constexpr Step kMaxLifeSteps = Step{1} << 30;
/// With values and lifetimes under this, the strongest pull over the longest life stays far within a float.
constexpr double kSafeMagnitude = 1e6;

Step life_steps(const Scene& scene, size_t index) {
  const double seconds = scene.emitters[index].lifetime.max;
  if (std::isinf(seconds)) return kernels::kMaxSteps;
  const double steps = seconds * scene.simulation.steps_per_second;
  if (steps > kMaxLifeSteps) {
    throw key_error(scene, emitter_key(index) / "lifetime",
                    fmt::format("is longer than the limit of {} steps", kMaxLifeSteps));
  }
  return static_cast<Step>(steps * (1 + 1e-6)) + 1;  // kernels round a lifetime to a float
}

int max_events_of(const Parent& link, const Emitter& parent) {
  if (link.on == Trigger::death) return 1;
  if (link.on == Trigger::collision) return link.max_events.value_or(1);
  const double in_a_life = std::min(std::ceil(link.rate.value() * parent.lifetime.max), 2e9);
  return static_cast<int>(std::min<double>(in_a_life, link.max_events.value_or(std::numeric_limits<int>::max())));
}

void check_embedding(const Emitter& emitter) {
  const auto require = [&](bool holds, std::string_view problem) {
    if (!holds) throw InputError(fmt::format("emitter \"{}\": {}", emitter.name, problem));
  };
  require(emitter.capacity >= 0 && emitter.capacity <= 1'000'000'000, "capacity must be from 0 to 1e9");
  require(emitter.capacity == 0 || !emitter.parent, "a sub-emitter's births come from its parent; remove its capacity");
  const Reports reports = emitter.reports.value_or(Reports{});
  require(reports.capacity > 0, "reports.capacity must be above 0");
  require(reports.collisions_in_step >= 1 && reports.collisions_in_step <= 64,
          "reports.collisions_in_step must be from 1 to 64");
}

}  // namespace

Layout::Layout(const Scene& scene, bool may_grow) : emitters(scene.emitters.size()), scene_(scene) {
  cannot_overflow = largest_physical_value(scene) <= kSafeMagnitude;
  for (const Emitter& emitter : scene.emitters) {
    check_embedding(emitter);
    timetables.emplace_back(emitter, scene.simulation.steps_per_second);
    cannot_overflow = cannot_overflow && emitter.lifetime.max <= kSafeMagnitude;
  }
  link_chains();
  find_histories();
  for (size_t index = 0; index < emitters.size(); ++index) choose_format(index, may_grow);
  size_pools(may_grow);
}

void Layout::link_chains() {
  for (size_t index = 0; index < emitters.size(); ++index) {
    emitters[index].life_steps = life_steps(scene_, index);
    if (const auto& link = scene_.emitters[index].parent) {
      const size_t parent = find_named(scene_.emitters, link->emitter).value();
      emitters[index].parent = static_cast<int>(parent);
      emitters[index].max_events = max_events_of(*link, scene_.emitters[parent]);
      emitters[parent].children.push_back(static_cast<int>(index));
    }
  }
  for (size_t index = 0; index < emitters.size(); ++index) {
    EmitterLayout& emitter = emitters[index];
    double descendants = 1;
    for (auto member = static_cast<int>(index); member >= 0; member = emitters[member].parent) {
      emitter.ancestry_steps += emitters[member].life_steps;
      emitters[member].chain_steps = std::max(emitters[member].chain_steps, emitter.ancestry_steps);
      emitter.root = member;
      if (const auto& link = scene_.emitters[member].parent) {
        descendants *= 1.0 * emitters[member].max_events * link->count;
        ++emitter.generation;
      }
    }
    if (descendants >= static_cast<double>(Timetable::kEndless)) {
      throw key_error(scene_, emitter_key(index) / "parent",
                      fmt::format("its chain needs {:.3g} ids for each first ancestor, and the limit is 2^53 in all; "
                                  "lower a count or a max_events",
                                  descendants));
    }
    emitter.descendants = static_cast<int64_t>(descendants);
    if (std::isinf(scene_.emitters[index].lifetime.max) && timetables[emitter.root].total() == Timetable::kEndless) {
      throw key_error(scene_, emitter_key(index) / "lifetime", "inf needs the births to end; set stop, or use bursts");
    }
  }
}

void Layout::find_histories() {
  const std::vector<Obstacle> obstacles = obstacles_of(scene_);
  for (size_t index = 0; index < emitters.size(); ++index) {
    const Emitter& source = scene_.emitters[index];
    EmitterLayout& emitter = emitters[index];
    emitter.stepper = stepper_kind_of(source);
    emitter.substeps = emitter.stepper != nullptr ? emitter.stepper->substeps(scene_, index) : 0;
    emitter.has_history = emitter.stepper != nullptr || source.reports;
    emitter.is_shed = shed_mesh_of(scene_, source).has_value();
    for (const Obstacle& obstacle : obstacles) {
      if (!obstacle.collider.kill || !reaches(obstacle.collider.emitters, source)) continue;
      emitter.can_die_early = true;
      emitter.has_history |= obstacle.settles_on.has_value();
    }
    emitter.is_traced = emitter.has_history || !emitter.children.empty() || !cannot_overflow;
  }
}

void Layout::choose_format(size_t index, bool may_grow) {
  const Emitter& source = scene_.emitters[index];
  EmitterLayout& emitter = emitters[index];
  PoolFormat& format = emitter.format;
  format.attributes.add(source.attributes);
  const auto is_born_of_hits = [&](int child) { return scene_.emitters[child].parent->on == Trigger::collision; };
  if (std::ranges::any_of(emitter.children, is_born_of_hits)) format.attributes.add({kCollisionCount, {0}, false});
  if (emitter.stepper != nullptr) {
    for (Attribute& attribute : emitter.stepper->attributes(source)) format.attributes.add(std::move(attribute));
    format.most_to_refill = kChunkSize - 1;  // the pass only adds those of a partial step
  }

  format.is_dense = emitter.counts_births() || emitter.stepper != nullptr || source.capacity > 0;
  if (format.is_dense || emitter.is_traced)
    emitter.longest_pass = static_cast<int>(std::clamp<Step>(emitter.life_steps / 4, 1, kernels::kMaxPassSteps));
  // A large max_events must not make the worst case of one pass large.
  constexpr int kMostHitsInPass = 48;
  if (emitter.parent >= 0 && source.parent->on == Trigger::collision && emitter.max_events > kMostHitsInPass) {
    const int in_step = kernels::kMaxImpacts * std::max(emitters[emitter.parent].substeps, 1);
    emitter.longest_pass = std::clamp(kMostHitsInPass / in_step, 1, emitter.longest_pass);
  }

  // A ring is the faster, so it stays unless it is large and may be mostly empty.
  constexpr double kSmallRing = 32;
  if (format.is_dense || !may_grow || ring_chunks(index) <= kSmallRing) return;
  const auto life = static_cast<double>(kernels::end_of(emitter.life_steps));
  format.is_dense =
      emitter.can_die_early || ring_chunks(index) * kChunkSize > 2.5 * timetables[index].births_in_busy_stretch(life);
  if (format.is_dense)
    emitter.longest_pass = static_cast<int>(std::clamp<Step>(emitter.life_steps / 4, 1, kernels::kMaxPassSteps));
}

void Layout::size_pools(bool may_grow) {
  constexpr double kFewChunks = 2;
  constexpr double kFewEvents = 512;
  std::vector<size_t> parents_first(emitters.size());
  std::iota(parents_first.begin(), parents_first.end(), 0);
  std::ranges::stable_sort(parents_first, {}, [&](size_t index) { return emitters[index].generation; });

  double slots = 0;
  for (const size_t index : parents_first) {
    EmitterLayout& emitter = emitters[index];
    const double most = emitter.format.is_dense ? emitter.format.chunks_for(most_stored(index)) : ring_chunks(index);
    // A stepper's own arrays are costly to grow, so they do only if the bound may be loose.
    const bool is_bound_tight = emitter.stepper != nullptr && !emitter.counts_births() && !emitter.can_die_early;
    emitter.grows = may_grow && emitter.format.is_dense && most > kFewChunks && !is_bound_tight;
    const double chunks = emitter.grows ? 1 : most;
    const bool is_sure_to_grow = emitter.grows && !expects_at_most(index);
    const double own = (is_sure_to_grow ? static_cast<double>(expected_chunks(index)) : chunks) * kChunkSize;
    require_slots(index, own, slots += own);
    emitter.chunks = static_cast<int>(chunks);
    const double reused = emitter.stepper != nullptr ? most_births_within(index, emitter.longest_pass + 1) : 0;
    emitter.most_in_pass = static_cast<int64_t>(chunks * kChunkSize + std::min(reused, kMaxSlots));

    const double ids =
        most_births_within(emitter.root, emitter.ancestry_steps + 2) * static_cast<double>(emitter.descendants);
    emitter.id_window = static_cast<uint64_t>(emitter.format.is_dense
                                                  ? std::min(std::ceil(ids), static_cast<double>(Timetable::kEndless))
                                                  : chunks * kChunkSize);
    if (emitter.parent < 0) continue;

    const EmitterLayout& parent = emitters[emitter.parent];
    const double events =
        static_cast<double>(parent.most_in_pass) * static_cast<double>(events_from_each(index, kernels::kMaxPassSteps));
    emitter.queue_grows = may_grow && (parent.grows || events > kFewEvents);
    if (!emitter.queue_grows) require_slots(index, 0, events);
    emitter.queue_capacity = static_cast<uint32_t>(emitter.queue_grows ? kFewEvents : events);
  }
}

int64_t Layout::events_from_each(size_t child, Step steps) const {
  const EmitterLayout& emitter = emitters[child];
  const Parent& link = *scene_.emitters[child].parent;
  // A longer pass has only events whose children would not be seen, and those are not queued.
  return static_cast<int64_t>(most_events_within(link, emitter, std::min<Step>(steps, emitter.longest_pass)));
}

double Layout::most_events_within(const Parent& link, const EmitterLayout& child, Step steps) const {
  const double within =
      link.on == Trigger::trail
          ? std::floor((static_cast<double>(steps) + 1e-3) * *link.rate / scene_.simulation.steps_per_second) + 1
          : 1.0 * kernels::kMaxImpacts * std::max(emitters[child.parent].substeps, 1) * static_cast<double>(steps);
  return std::min<double>(within, child.max_events);
}

double Layout::most_births_within(size_t index, Step steps) const {
  const EmitterLayout& emitter = emitters[index];
  const Emitter& source = scene_.emitters[index];
  if (source.parent) {
    return most_births_within(emitter.parent, steps + emitters[emitter.parent].life_steps) *
           most_events_within(*source.parent, emitter, steps) * source.parent->count;
  }
  const int64_t fired = source.capacity * (emitter.is_endless() ? 1 : steps / emitter.fired_steps() + 1);
  return timetables[index].most_births_within(static_cast<double>(kernels::end_of(steps))) + static_cast<double>(fired);
}

double Layout::most_stored(size_t index) const {
  const EmitterLayout& emitter = emitters[index];
  if (emitter.stepper == nullptr) return most_births_within(index, emitter.life_steps + emitter.longest_pass + 1);
  // A stepper reuses a slot at once, but the births of a partial step go after the last slot that it has used.
  return std::min(most_births_within(index, emitter.life_steps + 2) + most_births_within(index, 1),
                  most_births_within(index, kernels::kMaxSteps));
}

double Layout::ring_chunks(size_t index) const {
  const EmitterLayout& emitter = emitters[index];
  const double births =
      most_births_within(index, emitter.life_steps + (emitter.is_traced ? emitter.longest_pass : 0) + 1);
  const bool holds_all =
      scene_.emitters[index].capacity == 0 && births >= static_cast<double>(timetables[index].total());
  return std::max(std::ceil(births / kChunkSize) + (holds_all ? 0 : 1), 1.0);
}

int64_t Layout::expected_chunks(size_t index) const {
  const EmitterLayout& emitter = emitters[index];
  if (!emitter.grows) return emitter.chunks;
  constexpr double kSpare = 1.4;  // for the births of a pass, and for growing ahead of need
  const double alive = estimate_peak_of(scene_, scene_.emitters[index]);
  return static_cast<int64_t>(std::min(emitter.format.chunks_for(kSpare * alive), 0x1p40));
}

bool Layout::expects_at_most(size_t index) const {
  for (auto member = static_cast<int>(index); member >= 0; member = emitters[member].parent) {
    const auto& link = scene_.emitters[member].parent;
    if (emitters[member].can_die_early || emitters[member].is_shed || (link && link->on == Trigger::collision))
      return true;
  }
  return false;
}

void Layout::require_slots(size_t index, double own, double slots) const {
  if (const StepperKind* stepper = emitters[index].stepper;
      stepper != nullptr && own > static_cast<double>(stepper->most_particles)) {
    throw key_error(
        scene_, key_of_births(scene_, index),
        fmt::format(
            "the limit for an emitter whose particles act on each other is {} of them; lower it or the lifetime",
            stepper->most_particles));
  }
  if (slots <= kMaxSlots) return;
  const auto chunk_bytes = static_cast<double>(emitters[index].format.bytes_for(1));
  throw key_error(scene_, key_of_births(scene_, index),
                  fmt::format("needs room for {:.3g} particles ({}), and the limit is {:g}; lower it or the lifetime",
                              slots, describe_bytes(slots / kChunkSize * chunk_bytes), kMaxSlots));
}

bool Layout::has_history() const {
  return std::ranges::any_of(emitters, [](const auto& emitter) { return emitter.has_history || emitter.is_endless(); });
}

KeyPath key_of_births(const Scene& scene, size_t index) {
  const Emitter& emitter = scene.emitters[index];
  if (emitter.parent) return emitter_key(index) / "parent";
  double in_bursts = 0;
  for (const Burst& burst : emitter.bursts) in_bursts += static_cast<double>(burst.count);
  return emitter_key(index) / (in_bursts > emitter.rate.value && emitter.rate.keys.empty() ? "bursts" : "rate");
}

std::string describe_bytes(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.3g} TB", bytes);
}

}  // namespace spindrift

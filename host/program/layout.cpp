#include "host/program/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/program/contact_model.h"
#include "host/scene/limits.h"
#include "host/scene/mesh_links.h"
#include "kernels/particles/records.h"

namespace spindrift {
namespace {

using kernels::Features;
using kernels::kChunkSize;
using kernels::Step;

constexpr double kMaxSlots = 4e9;  // a slot's number fits in 32 bits
constexpr Step kMaxLifeSteps = Step{1} << 30;
constexpr Step kEndlessSteps = Step{1} << 36;
/// With values and lifetimes under this, the strongest pull over the longest life stays far within a float.
constexpr double kTameLimit = 1e6;

Step life_steps(const Scene& scene, size_t index) {
  const double seconds = scene.emitters[index].lifetime.max;
  if (std::isinf(seconds)) return kEndlessSteps;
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

bool is_common(const auto& /*any other kind*/) { return false; }
bool is_common(const Gravity& gravity) { return gravity.acceleration.keys.empty(); }
bool is_common(const Drag& drag) { return drag.strength.keys.empty() && drag.wind.keys.empty(); }
bool is_common(const Noise& /*noise*/) { return true; }
bool is_common(const Attractor& pull) { return pull.position.keys.empty() && pull.strength.keys.empty(); }
bool is_common(const Vortex& swirl) {
  return swirl.position.keys.empty() && swirl.strength.keys.empty() && swirl.pull.keys.empty();
}

/// The leanest pass that can move an emitter with no kin.
Features least_features(const Scene& scene, const Emitter& emitter) {
  int attractors = 0;
  int vortices = 0;
  int colliders = 0;
  bool only_still_planes = true;
  for (const Force& force : scene.forces) {
    if (!reaches(force.emitters, emitter)) continue;
    if (force.falloff || !std::visit([](const auto& kind) { return is_common(kind); }, force.kind))
      return Features::all;
    vortices += std::holds_alternative<Vortex>(force.kind) ? 1 : 0;
    if (const auto* attractor = std::get_if<Attractor>(&force.kind)) {
      ++attractors;
      only_still_planes &= attractor->horizon == 0;
    }
  }
  if (attractors > 1 || vortices > 1) return Features::all;
  for (const Collider& collider : scene.colliders) {
    if (!reaches(collider.emitters, emitter)) continue;
    ++colliders;
    only_still_planes &= std::holds_alternative<PlaneCollider>(collider.kind) && collider.position.keys.empty() &&
                         collider.rotation.keys.empty();
  }
  return only_still_planes && colliders <= 1 ? Features::common : Features::obstacles;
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

template <class Key>
std::vector<size_t> order_by(size_t count, Key key) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  return order;
}

}  // namespace

Layout::Layout(const Scene& scene) : emitters(scene.emitters.size()) {
  tame = largest_physical_value(scene) <= kTameLimit;
  for (const Emitter& emitter : scene.emitters) {
    check_embedding(emitter);
    timetables.emplace_back(emitter, scene.simulation.steps_per_second);
    tame = tame && emitter.lifetime.max <= kTameLimit;
  }
  link_families(scene);
  link_meshes(scene);
  size_rings(scene);
  subdivide_steps(scene);
  place_chunks(scene);
  place_batches(scene);
  place_meshes(scene);
  count_state_bytes(scene);
}

void Layout::link_families(const Scene& scene) {
  for (size_t index = 0; index < emitters.size(); ++index) {
    if (const auto& link = scene.emitters[index].parent) {
      const size_t parent = find_named(scene.emitters, link->emitter).value();
      emitters[index].parent = static_cast<int>(parent);
      emitters[index].max_events = max_events_of(*link, scene.emitters[parent]);
      emitters[index].features = emitters[parent].features = Features::family;
    }
  }
  for (size_t index = 0; index < emitters.size(); ++index) {
    EmitterLayout& emitter = emitters[index];
    emitter.traced = emitter.features == Features::family || !tame;
    double descendants = 1;
    Step steps = 0;
    for (auto member = static_cast<int>(index); member >= 0; member = emitters[member].parent) {
      steps += life_steps(scene, member);
      emitters[member].family_steps = std::max(emitters[member].family_steps, steps);
      emitter.root = member;
      if (const auto& link = scene.emitters[member].parent) {
        descendants *= 1.0 * emitters[member].max_events * link->count;
        ++emitter.generation;
      }
    }
    emitter.descendants = static_cast<int64_t>(std::min(descendants, kMaxSlots));
    if (std::isinf(scene.emitters[index].lifetime.max) && timetables[emitter.root].total() == Timetable::kEndless) {
      throw key_error(scene, emitter_key(index) / "lifetime", "inf needs the births to end; set stop, or use bursts");
    }
  }
}

void Layout::link_meshes(const Scene& scene) {
  const std::vector<Obstacle> obstacles = obstacles_of(scene);
  for (size_t index = 0; index < emitters.size(); ++index) {
    const Emitter& source = scene.emitters[index];
    EmitterLayout& emitter = emitters[index];
    const auto* shape = std::get_if<MeshShape>(&source.shape.kind);
    bool uses_mesh = is_painted(source) || shed_mesh_of(scene, source) || (shape != nullptr && is_cloud(*shape));
    emitter.remembered = source.contacts || source.reports;
    for (const auto& [collider, settles_on] : obstacles) {
      if (!reaches(collider.emitters, source)) continue;
      uses_mesh |= std::holds_alternative<MeshCollider>(collider.kind);
      emitter.remembered |= settles_on.has_value();
    }
    emitter.traced |= emitter.remembered;
    if (uses_mesh || emitter.remembered) emitter.features = Features::family;
  }
}

void Layout::subdivide_steps(const Scene& scene) {
  constexpr double kMaxSubsteps = 4096;
  constexpr int kMaxGrains = 1'000'000'000;
  constexpr double kWorkInPass = 16e6;  // substeps of a grain; it bounds the wait for a Ctrl-C
  for (size_t index = 0; index < emitters.size(); ++index) {
    const auto& contacts = scene.emitters[index].contacts;
    if (!contacts) continue;
    const double substeps = substeps_for(*contacts, scene.simulation.steps_per_second);
    if (substeps > kMaxSubsteps) {
      throw key_error(
          scene, emitter_key(index) / "contacts",
          fmt::format("needs {:g} substeps in each step, and the limit is {:g}; lower the stiffness, damping "
                      "and shear, or raise simulation.steps_per_second",
                      substeps, kMaxSubsteps));
    }
    if (emitters[index].ring > kMaxGrains / kChunkSize) {
      throw key_error(
          scene, key_of_births(scene, index),
          fmt::format("the limit for an emitter with contacts is {} particles; lower it or the lifetime", kMaxGrains));
    }
    emitters[index].substeps = static_cast<int>(substeps);
    const double steps = kWorkInPass / (substeps * emitters[index].ring * kChunkSize);
    history_pass_steps = static_cast<int>(std::clamp<double>(steps, 1, history_pass_steps));
  }
}

void Layout::size_rings(const Scene& scene) {
  history_pass_steps = kernels::kMaxPassSteps;
  double slots = 0;
  for (const size_t index : order_by(emitters.size(), [&](size_t entry) { return -emitters[entry].generation; })) {
    // A whole family turns with its root, so that an event's entry and its children's slots follow from the id.
    const EmitterLayout& root = emitters[emitters[index].root];
    const Timetable& timetable = timetables[emitters[index].root];
    const Step margin = root.traced ? std::clamp<Step>(root.family_steps / 4, 1, kernels::kMaxPassSteps) : 0;
    const Step window = root.family_steps + margin + 1;
    const int64_t fired = scene.emitters[emitters[index].root].capacity *
                          (root.family_steps >= kEndlessSteps ? 1 : window / root.fired_steps() + 1);
    const double births =
        timetable.most_births_within(static_cast<double>(kernels::end_of(window))) + static_cast<double>(fired);
    const bool holds_all = fired == 0 && births >= static_cast<double>(timetable.total());
    if (scene.emitters[index].reports) history_pass_steps = 1;  // its logs are emptied after each pass
    if (root.traced && !holds_all) history_pass_steps = std::min(history_pass_steps, static_cast<int>(margin));

    const double ids = births * static_cast<double>(emitters[index].descendants);
    const double ring = std::max({std::ceil(ids / kChunkSize) + (holds_all ? 0 : 1), 1.0, 1.0 * emitters[index].ring});
    slots += ring * kChunkSize;
    if (slots > kMaxSlots) {
      throw key_error(
          scene, key_of_births(scene, index),
          fmt::format("needs room for {:.3g} particles ({}), and the limit is {:g}; lower it or the lifetime", slots,
                      describe_bytes(slots * sizeof(kernels::Chunk) / kChunkSize), kMaxSlots));
    }
    emitters[index].ring = static_cast<int>(ring);
    if (emitters[index].parent < 0 || holds_all) continue;
    // The parent's ring must cover the parents of this one, or two ids would share an entry of the log.
    EmitterLayout& parent = emitters[emitters[index].parent];
    const double brood = 1.0 * emitters[index].max_events * scene.emitters[index].parent->count;
    parent.ring = std::max(parent.ring, static_cast<int>(std::ceil(ring / brood)) + 1);
  }
}

void Layout::place_chunks(const Scene& scene) {
  // A launch of its own is worth it for an emitter that is large, or nearly alone.
  constexpr int kLargeRing = 100000 / kChunkSize;
  for (size_t index = 0; index < emitters.size(); ++index) {
    EmitterLayout& emitter = emitters[index];
    const bool earns_launch = emitter.features == Features::all && (emitter.ring >= kLargeRing || emitters.size() <= 2);
    if (earns_launch) emitter.features = least_features(scene, scene.emitters[index]);
  }

  const auto wave_of = [&](size_t index) {
    return static_cast<int>(emitters[index].features) + emitters[index].generation;
  };
  int last_wave = -1;
  for (const size_t index : order_by(emitters.size(), wave_of)) {
    const bool is_alone = launches_alone(emitters[index].features) || scene.emitters[index].contacts;
    if (std::exchange(last_wave, is_alone ? -1 : wave_of(index)) != wave_of(index) || is_alone) {
      waves.push_back({chunks, 0, emitters[index].features, static_cast<int>(index)});
    }
    emitters[index].first_chunk = chunks;
    waves.back().chunks += emitters[index].ring;
    chunks += emitters[index].ring;
  }
}

void Layout::place_batches(const Scene& scene) {
  frame.batch_size = kChunkSize;
  frame.header_words = kernels::Batches::kHeaderWords;
  frame.planes = kernels::Batches::kRecordPlanes;
  int batches = 0;
  const auto sprites_first = [&](size_t index) {
    return std::pair(scene.emitters[index].mesh.has_value(), scene.emitters[index].name);
  };
  for (const size_t index : order_by(emitters.size(), sprites_first)) {
    const Emitter& emitter = scene.emitters[index];
    emitters[index].first_batch = std::exchange(batches, batches + emitters[index].ring);
    if (emitter.mesh) {
      const bool translucent = emitter.blend == Blend::alpha || emitter.blend == Blend::premultiplied;
      frame.mesh_particles.push_back({index, {emitters[index].first_batch, emitters[index].ring, translucent}});
    } else {
      frame.sprites.batches += emitters[index].ring;
      frame.sprites.sorted |= emitter.blend != Blend::additive;
    }
    if (emitter.align != Align::camera || emitter.mesh) frame.planes = kernels::Batches::kRecordPlanes + 3;
  }
  frame.bytes = frame.record_bytes = batches * frame.batch_bytes();
}

void Layout::place_meshes(const Scene& scene) {
  for (size_t index = 0; index < scene.meshes.size(); ++index) {
    const Mesh& mesh = scene.meshes[index];
    if (!mesh.deforms()) continue;
    const int64_t floats = kernels::VectorPlanes::stride_for(std::ssize(mesh.source.geometry->vertices));
    frame.meshes.push_back({index, frame.bytes, floats, mesh.is_sheltered() || mesh.collects_snow() || mesh.tears()});
    frame.bytes += frame.meshes.back().bytes();
  }
}

bool Layout::has_history() const {
  return std::ranges::any_of(
      emitters, [](const auto& emitter) { return emitter.remembered || emitter.family_steps >= kEndlessSteps; });
}

int64_t Layout::events_of(size_t emitter) const {
  const EmitterLayout& child = emitters[emitter];
  return child.parent < 0 ? 0 : int64_t{emitters[child.parent].ring} * kChunkSize * child.max_events;
}

}  // namespace spindrift

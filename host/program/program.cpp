#include "host/program/program.h"

#include <algorithm>

#include "host/program/lower.h"
#include "host/scene/mesh_links.h"

namespace spindrift {
namespace {

/// A force or collider, lowered once for all the emitters that it acts on.
struct Influence {
  const std::optional<std::vector<std::string>>& names;
  Surroundings lowered;
};

void add_those_that_reach(const Emitter& emitter, const std::vector<Influence>& influences,
                          Surroundings& surroundings) {
  for (const Influence& influence : influences) {
    if (reaches(influence.names, emitter)) surroundings.add(influence.lowered);
  }
}

kernels::StepPlan* allocate_plans(Arena& arena, const Surroundings& surroundings) {
  const size_t forces = surroundings.forces.size();
  const size_t colliders = surroundings.colliders.size();
  std::vector<kernels::StepPlan> plans(surroundings.animated ? kernels::kMaxPassSteps + 1 : 1);
  for (kernels::StepPlan& plan : plans) {
    plan.kicks = arena.allocate<kernels::Force>(forces);
    plan.colliders = {arena.allocate<kernels::Collider>(colliders), static_cast<int>(colliders)};
  }
  return arena.upload_writable(plans).data;
}

kernels::Schedule upload_schedule(Arena& arena, const Timetable& timetable) {
  kernels::Schedule schedule = timetable.schedule();
  schedule.stream.knots = arena.upload(timetable.knots());
  schedule.bursts = arena.upload(timetable.bursts());
  return schedule;
}

kernels::EventLog allocate_log(Arena& arena, const Scene& scene, const Layout& layout, size_t child) {
  const Parent& link = scene.emitters[child].parent.value();
  const int parent_ring = layout.emitters[layout.emitters[child].parent].ring;
  static_assert(static_cast<int>(Trigger::trail) == static_cast<int>(kernels::EventLog::Trigger::trail));
  return {.times = arena.allocate<kernels::Tick>(layout.events_of(child)),
          .states = arena.allocate<kernels::Particle>(layout.events_of(child)),
          .latest_passes = arena.allocate<kernels::Step>(parent_ring),
          .trail_ticks = scene.simulation.steps_per_second * kernels::kTicksPerStep / link.rate.value_or(1),
          .max_events = layout.emitters[child].max_events,
          .children = link.count,
          .parent_ring = parent_ring,
          .trigger = static_cast<kernels::EventLog::Trigger>(link.on)};
}

std::vector<kernels::EventLog> allocate_reported_logs(Arena& arena, const Reports& reports, int ring) {
  std::vector<kernels::EventLog> logs;
  const auto add = [&](kernels::EventLog::Trigger trigger, int max_events) {
    const size_t entries = size_t{kernels::kChunkSize} * ring * max_events;
    logs.push_back({.times = arena.allocate<kernels::Tick>(entries),
                    .states = arena.allocate<kernels::Particle>(entries),
                    .latest_passes = arena.allocate<kernels::Step>(ring),
                    .max_events = max_events,
                    .parent_ring = ring,
                    .trigger = trigger});
  };
  if (reports.deaths) add(kernels::EventLog::Trigger::death, 1);
  if (reports.collisions) add(kernels::EventLog::Trigger::collision, reports.collisions_in_step);
  return logs;
}

}  // namespace

Program::Program(kernels::Device& device, const Scene& scene, const Layout& layout)
    : arena(device), emitters(scene.emitters.size()) {
  const double steps_per_second = scene.simulation.steps_per_second;
  arena.trails = {arena.allocate<kernels::Trail>(scene.handles.size()), scene.handles.size()};
  std::vector<Influence> forces;
  forces.reserve(scene.forces.size());
  for (const Force& force : scene.forces)
    forces.push_back({force.emitters, lower_force(arena, force, scene.simulation.seed)});

  const std::vector<Obstacle> obstacles = obstacles_of(scene);
  for (const Obstacle& obstacle : obstacles) {
    if (!obstacle.settles_on) continue;
    const size_t triangles = scene.meshes[*obstacle.settles_on].source.geometry->triangles.size();
    landings[*obstacle.settles_on] = {arena.allocate<uint64_t>(triangles), triangles};
  }
  std::map<float, std::vector<Influence>> colliders_by_radius;
  const auto colliders_for = [&](float radius) -> const std::vector<Influence>& {
    std::vector<Influence>& lowered = colliders_by_radius[radius];
    for (const auto& [collider, settles_on] : std::span(obstacles).subspan(lowered.size())) {
      uint64_t* counts = settles_on ? landings.at(*settles_on).data() : nullptr;
      lowered.push_back({collider.emitters, lower_obstacle(arena, trees, collider, radius, counts)});
    }
    return lowered;
  };

  std::vector<std::vector<kernels::EventLog>> logs(emitters.size());
  for (size_t index = 0; index < emitters.size(); ++index) {
    const Emitter& source = scene.emitters[index];
    const EmitterLayout& place = layout.emitters[index];
    kernels::Emitter& emitter = emitters[index];
    emitter.key = hash_text(scene.simulation.seed, source.name);
    emitter.steps_per_second = steps_per_second;
    emitter.step_seconds = static_cast<float>(1 / steps_per_second);
    const double spread = std::isinf(source.lifetime.max) ? 0 : source.lifetime.max - source.lifetime.min;
    emitter.lifetime = {static_cast<float>(source.lifetime.min * steps_per_second),
                        static_cast<float>(spread * steps_per_second)};
    emitter.ring = place.ring;
    emitter.first_chunk = place.first_chunk;
    emitter.first_batch = place.first_batch;
    emitter.traced = place.traced;
    emitter.descendants = place.descendants;
    emitter.schedule = upload_schedule(arena, layout.timetables[place.root]);
    emitter.has_contacts = source.contacts.has_value();
    kernels::Tearing* table = nullptr;
    if (shed_mesh_of(scene, source))
      table = tearings[index] = arena.allocate<kernels::Tearing>(kernels::kMaxPassSteps + 1);
    emitter.launch = lower_launch(arena, scene, index, table);
    emitter.style = lower_style(arena, source, steps_per_second);
    emitter.style.material = index;

    Surroundings surroundings;
    add_those_that_reach(source, forces, surroundings);
    add_those_that_reach(source, colliders_for(source.contacts ? source.contacts->radius : 0), surroundings);
    std::ranges::stable_sort(surroundings.forces, {}, [](const auto& entry) { return entry.force.law.kind(); });
    emitter.forces = arena.upload(surroundings.forces);
    emitter.colliders = arena.upload(surroundings.colliders);
    emitter.plans = allocate_plans(arena, surroundings);
    emitter.animated = surroundings.animated;
    animated |= surroundings.animated;
    if (source.parent) emitter.source = logs[place.parent].emplace_back(allocate_log(arena, scene, layout, index));
    if (!source.reports) continue;
    reported[index] = allocate_reported_logs(arena, *source.reports, place.ring);
    logs[index].insert(logs[index].end(), reported[index].begin(), reported[index].end());
  }
  for (size_t index = 0; index < emitters.size(); ++index) {
    emitters[index].logs = arena.upload(logs[index]);
    emitters[index].leaves_marks = !logs[index].empty() || layout.emitters[index].remembered;
  }
  on_device = arena.upload(emitters).data;
}

}  // namespace spindrift

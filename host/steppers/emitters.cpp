#include "host/steppers/emitters.h"

#include <fmt/format.h>

#include <cmath>

#include "host/emission/birth_parameters.h"
#include "host/emission/paint.h"
#include "host/looks/style.h"
#include "host/scene/mesh_links.h"
#include "host/scene/tracks.h"

namespace spindrift {
namespace {

using kernels::kChunkSize;

Arena arena_with_handles(kernels::Device& device, const Scene& scene) {
  Arena arena(device);
  arena.handles = {arena.allocate<kernels::HandleKeys>(scene.handles.size()), scene.handles.size()};
  return arena;
}

BatchLayout batches_of(const Scene& scene, const Layout& layout, const std::vector<Pool>& pools) {
  std::vector<int64_t> chunks;
  chunks.reserve(layout.emitters.size());
  for (size_t index = 0; index < layout.emitters.size(); ++index)
    chunks.push_back(pools.empty() ? layout.emitters[index].chunks : pools[index].chunks());
  return {scene, layout, chunks};
}

}  // namespace

Emitters::Emitters(kernels::Device& given_device, Stages& given_stages, const Scene& given_scene,
                   const Layout& given_layout, RequireMemory require_memory)
    : device(given_device),
      stages(given_stages),
      scene(given_scene),
      layout(given_layout),
      arena(arena_with_handles(device, scene)),
      landings(device, arena, scene),
      environments(arena, trees, landings, scene, layout),
      lowered(scene.emitters.size()),
      on_device(arena.allocate<kernels::Emitter>(lowered.size())),
      states(arena.allocate<kernels::EmitterState>(lowered.size())),
      is_viewed(lowered.size()),
      require_memory_(std::move(require_memory)),
      most_stored_(lowered.size()),
      read_states_(lowered.size()),
      batches_(batches_of(scene, layout, pools)) {
  for (const EmitterLayout& emitter : layout.emitters)
    pools.emplace_back(device, arena, emitter.format, emitter.chunks);
  for (size_t index = 0; index < size(); ++index) {
    lower(index);
    lower_events(index);
  }
  place_batches();
}

void Emitters::lower(size_t index) {
  const Emitter& source = scene.emitters[index];
  const EmitterLayout& place = layout.emitters[index];
  const double steps_per_second = scene.simulation.steps_per_second;
  kernels::Emitter& emitter = lowered[index];
  emitter.key = hash_text(scene.simulation.seed, source.name);
  emitter.step_seconds = static_cast<float>(1 / steps_per_second);
  const double spread = std::isinf(source.lifetime.max) ? 0 : source.lifetime.max - source.lifetime.min;
  emitter.lifetime = {static_cast<float>(source.lifetime.min * steps_per_second),
                      static_cast<float>(spread * steps_per_second)};
  emitter.pool = pools[index].view();
  emitter.environment = environments.of(index).lowered;
  emitter.schedule = layout.timetables[index].upload(arena);

  kernels::Tearing* tearings = nullptr;
  if (const auto mesh = shed_mesh_of(scene, source))
    tearings = shedders.try_emplace(index, device, scene.meshes[*mesh], steps_per_second).first->second.table();
  emitter.births = lower_births(arena, scene, index, tearings);
  emitter.style = lower_style(arena, source, steps_per_second);
  emitter.style.material = index;
  emitter.style.paint = lower_paint(arena, scene, index, emitter.births.shape);

  emitter.life_steps = place.life_steps;
  emitter.descendant_steps = place.chain_steps - place.life_steps;
  emitter.is_traced = place.is_traced;
  emitter.stops_at_death = place.has_history || !place.children.empty();
  emitter.is_only_shown = place.stepper != nullptr;
  emitter.root = states + place.root;
  emitter.descendants = place.descendants;
  emitter.end_rank = batches_.emitters[index].first_rank + place.id_window;
}

void Emitters::lower_events(size_t index) {
  const EmitterLayout& place = layout.emitters[index];
  kernels::EventOutputs& outputs = lowered[index].events;
  outputs.state = states + index;
  outputs.steps_per_second = scene.simulation.steps_per_second;
  outputs.collisions_column =
      pools[index].view().first_attribute() + place.format.attributes.column_of(kCollisionCount).value_or(0);

  static_assert(static_cast<int>(Trigger::trail) == static_cast<int>(kernels::Trigger::trail));
  auto* queues = arena.allocate<kernels::EventQueue>(place.children.size());
  outputs.queues = {queues, static_cast<int>(place.children.size())};
  for (const int child : place.children) {
    const Parent& link = scene.emitters[child].parent.value();
    const kernels::EventQueue queue{
        .events = nullptr,
        .child = states + child,
        .trail_ticks = outputs.steps_per_second * kernels::kTicksPerStep / link.rate.value_or(1),
        .capacity = layout.emitters[child].queue_capacity,
        .max_events = layout.emitters[child].max_events,
        .children = link.count,
        .trigger = static_cast<kernels::Trigger>(link.on)};
    lowered[child].source = queues_.try_emplace(child, device, queue, queues++).first->second.on_device();
    outputs.wants_deaths |= link.on == Trigger::death;
    outputs.wants_trails |= link.on == Trigger::trail;
    if (link.on == Trigger::collision) outputs.most_collisions = std::max(outputs.most_collisions, queue.max_events);
  }

  if (const auto& reports = scene.emitters[index].reports) {
    outputs.list = {arena.allocate<kernels::Report>(reports->capacity), arena.allocate<uint32_t>(1),
                    static_cast<uint32_t>(reports->capacity), reports->collisions ? reports->collisions_in_step : 0,
                    reports->deaths};
    outputs.wants_deaths |= reports->deaths;
  }
}

void Emitters::place_batches() {
  batches_ = batches_of(scene, layout, pools);
  for (size_t index = 0; index < size(); ++index)
    lowered[index].first_batch = static_cast<int>(batches_.emitters[index].first_batch);
  device.upload(on_device, lowered.data(), std::span(lowered).size_bytes());
  has_grown_ = false;
}

bool Emitters::reserve(size_t emitter, uint64_t particles) {
  Pool& pool = pools[emitter];
  const int64_t needed = pool.view().chunks_for(particles);
  most_stored_[emitter] = particles;
  if (needed <= pool.chunks()) return true;
  if (!layout.emitters[emitter].grows) return false;

  const int64_t chunks = std::max<int64_t>(needed + needed / 32, pool.chunks() + pool.chunks() / 8);
  int64_t all_chunks = chunks - pool.chunks();
  for (const Pool& other : pools) all_chunks += other.chunks();
  layout.require_slots(emitter, static_cast<double>(chunks) * kChunkSize, static_cast<double>(all_chunks) * kChunkSize);
  require_memory_(emitter, layout.emitters[emitter].format.bytes_for(chunks - pool.chunks()));
  pool.grow_to(static_cast<int>(chunks));
  lowered[emitter].pool = pool.view();
  device.upload(on_device + emitter, &lowered[emitter], sizeof(kernels::Emitter));
  has_grown_ = true;
  return true;
}

void Emitters::reserve_births(std::span<const int> members, const PassRange& pass) {
  if (pass.steps == 0 && pass.shown_ticks == 0) return;
  // Reading the states is free on the CPU, so there the pools of fixed size are checked too.
  const kernels::EmitterState* known = device.is_cuda() ? nullptr : states;
  for (const int index : members) {
    const EmitterLayout& emitter = layout.emitters[index];
    const bool reuses_slots = emitter.stepper != nullptr && pass.steps > 0;
    if (!emitter.format.is_dense || (!emitter.grows && (device.is_cuda() || reuses_slots))) continue;
    if (known == nullptr && emitter.parent < 0) {
      const Timetable& births = layout.timetables[index];
      most_stored_[index] += births.born_by(kernels::end_of(pass.from + pass.steps) + pass.shown_ticks) -
                             births.born_by(kernels::end_of(pass.from));
      if (pools[index].view().chunks_for(most_stored_[index]) <= pools[index].chunks()) continue;
    }
    if (known == nullptr) {
      device.download(read_states_.data(), states, std::span(read_states_).size_bytes());
      known = read_states_.data();
    }
    const kernels::EmitterState& state = known[index];
    const uint64_t births = emitter.parent >= 0 ? uint64_t{state.queued} * scene.emitters[index].parent->count
                                                : state.born_by_shown - state.born_by_from;
    if (reserve(index, state.stored + births)) continue;
    throw InputError(
        fmt::format("emitter \"{}\" has more particles than its scene can give, from a checkpoint that was altered",
                    scene.emitters[index].name));
  }
}

int64_t Emitters::most_particles(size_t emitter) const {
  return layout.emitters[emitter].grows ? static_cast<int64_t>(most_stored_[emitter])
                                        : layout.emitters[emitter].most_in_pass;
}

void Emitters::begin_events(size_t emitter) {
  for (const int child : layout.emitters[emitter].children) queues_.at(child).begin_pass();
}

void Emitters::reserve_events(size_t emitter, const PassRange& pass, int64_t particles, int64_t impacts) {
  for (const int child : layout.emitters[emitter].children) {
    if (!layout.emitters[child].queue_grows) continue;
    const int64_t in_pass = layout.events_from_each(child, pass.steps + (pass.shown_ticks > 0 ? 1 : 0));
    const int64_t in_launch =
        scene.emitters[child].parent->on == Trigger::collision ? std::min(in_pass, impacts) : in_pass;
    queues_.at(child).reserve(particles * in_launch, most_particles(emitter) * in_pass,
                              [this, child](size_t bytes) { require_memory_(child, bytes); });
  }
}

}  // namespace spindrift

// The embedding API: views, events, handles, bursts and draw commands.

#include "kernels/simulation/steering.h"

#include <fmt/format.h>

#include "host/simulation/parts.h"
#include "kernels/storage/census.h"

namespace spindrift {
namespace {

using kernels::ChunkHeader;
using kernels::kChunkSize;

size_t emitter_called(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.emitters, name, &Emitter::name);
  if (found != scene.emitters.end()) return found - scene.emitters.begin();
  throw InputError(fmt::format("no emitter is called \"{}\"; {}", name, suggest(name, names_of(scene.emitters))));
}

}  // namespace

ParticleView Simulation::particles(std::string_view emitter) {
  using Header = ParticleView::Header;
  static_assert(sizeof(Header) == sizeof(ChunkHeader) &&
                offsetof(Header, first_step) == offsetof(ChunkHeader, first_step) &&
                offsetof(Header, used) == offsetof(ChunkHeader, used) &&
                offsetof(Header, has_wide_births) == offsetof(ChunkHeader, has_wide_births));
  static_assert(ParticleView::kChunkSize == kChunkSize && kernels::Life::kDelayShift == 28 &&
                ParticleView::kTagColumn == kernels::kTagColumn && ParticleView::kBlockColumn == kernels::kBlockColumn);

  const size_t index = emitter_called(scene(), emitter);
  Emitters& emitters = parts_->emitters;
  emitters.is_viewed[index] = true;
  const kernels::Pool& pool = emitters.pools[index].view();
  ParticleView view;
  view.ring_ = reinterpret_cast<uint32_t*>(pool.ring);
  view.dense_chunks_ = reinterpret_cast<uint32_t* const*>(pool.chunks);
  view.columns_ = pool.columns;
  view.headers_ = reinterpret_cast<const Header*>(pool.headers);
  view.step_ = &emitters.states[index].to;
  view.slots_ = emitters.pools[index].slots();
  view.step_seconds_ = emitters.lowered[index].step_seconds;
  return view;
}

AttributeId Simulation::attribute(std::string_view emitter, std::string_view name) const {
  const size_t index = emitter_called(scene(), emitter);
  int column = parts_->emitters.pools[index].view().first_attribute();
  std::vector<std::string> names;
  for (const AttributeInfo& entry : attributes(index)) {
    if (entry.name == name) return {column};
    column += entry.numbers;
    names.push_back(entry.name);
  }
  throw InputError(fmt::format("emitter \"{}\" has no attribute \"{}\"; {}", emitter, name,
                               names.empty() ? "add it to its attributes" : suggest(name, names)));
}

const int64_t* Simulation::count_alive(std::string_view emitter) {
  const size_t index = emitter_called(scene(), emitter);
  const Pool& pool = parts_->emitters.pools[index];
  parts_->device->reduce(pool.slots(), kernels::CountAlive{pool.view()}, parts_->alive_counts + index);
  return parts_->alive_counts + index;
}

EventView Simulation::events(std::string_view emitter) const {
  static_assert(sizeof(Event) == sizeof(kernels::Report) &&
                offsetof(Event, kind) == offsetof(kernels::Report, trigger) &&
                static_cast<int>(Event::Kind::collision) == static_cast<int>(kernels::Trigger::collision));
  const kernels::ReportList& list = parts_->emitters.lowered[emitter_called(scene(), emitter)].events.list;
  if (list.reports == nullptr)
    throw InputError(
        fmt::format("emitter \"{}\" lists no events; set its reports before making the Simulation", emitter));
  return {reinterpret_cast<const Event*>(list.reports), list.happened, list.capacity};
}

std::vector<Event> Simulation::read_events(std::string_view emitter) {
  const EventView view = events(emitter);
  const uint32_t happened = parts_->device->read(view.happened, 1).front();
  if (happened > view.capacity) {
    throw InputError(fmt::format("emitter \"{}\" had {} events, and reports.capacity is {}; raise it", emitter,
                                 happened, view.capacity));
  }
  std::vector<Event> list = parts_->device->read(view.events, happened);
  // A hit that kills is a collision and then a death.
  std::ranges::stable_sort(
      list, {}, [](const Event& event) { return std::tuple(event.time, event.id, event.kind == Event::Kind::death); });
  return list;
}

void Simulation::move(Handle handle, vec3 value) { parts_->scheduler.handles().move(handle, value); }

bool Simulation::fire(std::string_view emitter, int64_t count) {
  const size_t index = emitter_called(scene(), emitter);
  if (scene().emitters[index].capacity == 0)
    throw InputError(
        fmt::format("emitter \"{}\" has no room to fire; set its capacity before making the Simulation", emitter));
  if (count < 0) throw InputError(fmt::format("a burst cannot have {} particles", count));
  parts_->catch_up_uncaptured();
  return parts_->scheduler.fire(index, count);
}

void Simulation::write_draw_commands(const FrameTarget& target, const DrawGroup& group, std::span<DrawCommand> commands,
                                     int vertices_each) {
  static_assert(sizeof(DrawCommand) == sizeof(glm::uvec4));
  const FrameLayout& layout = frame_layout();
  parts_->require_fit(target);
  if (group.first_batch < 0 || group.batches < 0 ||
      group.batches > parts_->emitters.batches().batches - group.first_batch)
    throw InputError("the group is not one of this simulation's frame_layout");
  if (std::ssize(commands) < group.batches)
    throw InputError(
        fmt::format("the group needs {} draw commands, and there is room for {}", group.batches, commands.size()));
  const int64_t most = std::numeric_limits<int32_t>::max() / std::max<int64_t>(group.batches * kChunkSize, 1);
  if (vertices_each < 1 || vertices_each > most)
    throw InputError(fmt::format("a record of this group can have from 1 to {} vertices, not {}", most, vertices_each));
  auto* words = reinterpret_cast<uint32_t*>(target.memory.data() + group.first_batch * layout.batch_bytes());
  parts_->device->for_each(group.batches, kernels::WriteDrawCommands{{words, layout.planes},
                                                                     reinterpret_cast<kernels::uvec4*>(commands.data()),
                                                                     static_cast<uint32_t>(vertices_each)});
}

}  // namespace spindrift

// The caller's hand in a simulation: views, events, handles, bursts and draw commands.

#include <fmt/format.h>

#include "host/simulation/parts.h"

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

ParticleView Particles::view(size_t emitter) {
  using Header = ParticleView::Header;
  static_assert(sizeof(Header) == sizeof(ChunkHeader) &&
                offsetof(Header, first_step) == offsetof(ChunkHeader, first_step) &&
                offsetof(Header, used) == offsetof(ChunkHeader, used) &&
                offsetof(Header, drawn_out) == offsetof(ChunkHeader, drawn_out));
  static_assert(ParticleView::kChunkSize == kChunkSize && kernels::Life::kDelayShift == 28 &&
                ParticleView::kPlanes * sizeof(kernels::Plane) == sizeof(kernels::Chunk) &&
                ParticleView::kTagPlane * sizeof(kernels::Plane) == offsetof(kernels::Chunk, tags));

  is_viewed_ = true;
  if (const auto grains = grains_.find(static_cast<int>(emitter)); grains != grains_.end()) grains->second.lend();
  const kernels::Emitter& ring = program_.emitters[emitter];
  ParticleView view;
  view.words_ = reinterpret_cast<uint32_t*>(chunks_.get() + ring.first_chunk);
  view.headers_ = reinterpret_cast<const Header*>(headers_.get() + ring.first_chunk);
  view.step_ = &progresses_.get()[emitter].to;
  view.slots_ = int64_t{ring.ring} * kChunkSize;
  view.step_seconds_ = ring.step_seconds;
  return view;
}

const int64_t* Particles::count_alive(size_t emitter) {
  const kernels::Emitter& ring = program_.emitters[emitter];
  int64_t* count = alive_counts_.get() + emitter;
  device_.reduce(int64_t{ring.ring} * kChunkSize,
                 kernels::CountAlive{chunks_.get() + ring.first_chunk, headers_.get() + ring.first_chunk}, count);
  return count;
}

bool Particles::fire(size_t emitter, int64_t count) { return fired_.at(emitter).fire(time(), count); }

bool Particles::has_fired() const {
  return std::ranges::any_of(fired_, [](const auto& entry) { return entry.second.any(); });
}

ParticleView Simulation::particles(std::string_view emitter) {
  return parts_->particles.view(emitter_called(scene(), emitter));
}

const int64_t* Simulation::count_alive(std::string_view emitter) {
  return parts_->particles.count_alive(emitter_called(scene(), emitter));
}

EventView Simulation::events(std::string_view emitter) const {
  const size_t index = emitter_called(scene(), emitter);
  if (!scene().emitters[index].reports)
    throw InputError(
        fmt::format("emitter \"{}\" lists no events; set its reports before making the Simulation", emitter));
  return parts_->particles.reporter(index).view();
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

void Simulation::move(Handle handle, vec3 value) { parts_->particles.handles().move(handle, value); }

bool Simulation::fire(std::string_view emitter, int64_t count) {
  const size_t index = emitter_called(scene(), emitter);
  if (scene().emitters[index].capacity == 0)
    throw InputError(
        fmt::format("emitter \"{}\" has no room to fire; set its capacity before making the Simulation", emitter));
  if (count < 0) throw InputError(fmt::format("a burst cannot have {} particles", count));
  parts_->catch_up_uncaptured();
  return parts_->particles.fire(index, count);
}

void Simulation::write_draw_commands(const FrameTarget& target, const DrawGroup& group, std::span<DrawCommand> commands,
                                     int vertices_each) {
  static_assert(sizeof(DrawCommand) == sizeof(glm::uvec4));
  const FrameLayout& layout = frame_layout();
  parts_->require_fit(target);
  if (group.first_batch < 0 || group.batches < 0 || group.batches > parts_->layout.chunks - group.first_batch)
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

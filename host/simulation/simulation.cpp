#include "spindrift/simulation.h"

#include <fmt/format.h>

#include "host/device/devices.h"
#include "host/simulation/footprint.h"
#include "host/simulation/parts.h"

namespace spindrift {
namespace {

Scene loaded(Scene scene) {
  load_meshes(scene);
  return scene;
}

}  // namespace

SimulationParts::SimulationParts(Scene given_scene, const Options& given_options)
    : scene(loaded(std::move(given_scene))),
      layout(scene, given_options.grows),
      options(given_options),
      device(open_device(options)),
      stages(*device),
      emitters(
          (require_free(least_state_bytes(scene, layout)), *device), stages, scene, layout,
          [this](size_t emitter, size_t bytes) { require_memory(scene, emitter, bytes, *device, /*is_more=*/true); }),
      scheduler(emitters, scene, layout),
      meshes(emitters),
      sorter(emitters, [this](size_t bytes) { require_free(bytes); }),
      frame_memory(*device, [this](size_t bytes) { require_free(bytes); }),
      alive_counts(emitters.arena.allocate<int64_t>(emitters.size())) {
  options.device = device->is_cuda() ? DeviceKind::cuda : DeviceKind::cpu;
  options.threads = kernels::open_cpu(options.threads)->threads();
  scheduler.between_passes = options.on_long_work;
}

void SimulationParts::require_free(size_t bytes) const {
  require_memory(scene, largest_emitter(layout), bytes, *device, /*is_more=*/false);
}

kernels::Tick SimulationParts::tick_at(double seconds) const {
  const double latest = kernels::kMaxSteps / scene.simulation.steps_per_second;
  if (!(seconds >= 0 && seconds <= latest)) {
    throw InputError(fmt::format("the time must be from 0 to the limit of {:.3g} s, not {}", latest, seconds));
  }
  // Far from 0, a time in seconds can miss the step that it stands for by several ticks.
  const double steps = seconds * scene.simulation.steps_per_second;
  const bool is_whole = std::abs(steps - std::round(steps)) <= steps * 0x1p-51;
  return kernels::nearest_tick((is_whole ? std::round(steps) : steps) * kernels::kTicksPerStep);
}

void SimulationParts::require_fit(const FrameTarget& target) const {
  if (target.memory.size() < frame().bytes) {
    throw InputError(fmt::format("a frame needs {} bytes, and the target has {}", frame().bytes, target.memory.size()));
  }
  if (reinterpret_cast<uintptr_t>(target.memory.data()) % FrameTarget::kAlignment != 0) {
    throw InputError(fmt::format("a frame's memory must be aligned to {} bytes", FrameTarget::kAlignment));
  }
}

PassOutput SimulationParts::output_for(const FrameTarget& target) {
  require_fit(target);
  if (frame().most_sorted_batches() > 0) return {sorter.unsorted(), sorter.ranks()};
  return {{reinterpret_cast<uint32_t*>(target.memory.data()), frame().planes}};
}

void SimulationParts::deliver_records(const FrameTarget& target) {
  has_drawn = true;
  if (frame().most_sorted_batches() == 0) return;
  sorter.deliver(frame().sprites, target);
  for (const MeshParticles& group : frame().mesh_particles) sorter.deliver(group.records, target);
}

void SimulationParts::advance_into(double seconds, const std::function<FrameTarget()>& target_now) {
  FrameTarget target = target_now();
  require_fit(target);
  catch_up_uncaptured();
  const kernels::Tick tick = tick_at(seconds);
  if (!replay_frame(tick, target)) {
    const size_t bytes = frame().bytes;
    const auto output = [&] {
      if (frame().bytes != bytes) {
        time = seconds;  // the target may now be too small, and the advance stands
        target = target_now();
        target.holds_time.reset();
      }
      return output_for(target);
    };
    scheduler.advance_to(tick, std::cref(output));  // a copy would allocate
    deliver_records(target);
  }
  time = seconds;
  meshes.write_frame(seconds, target);
}

Simulation::Simulation(Scene scene, const Options& options, Unstarted /*tag*/)
    : parts_(std::make_unique<SimulationParts>(std::move(scene), options)) {}
Simulation::Simulation(Scene scene, const Options& options) : Simulation(std::move(scene), options, Unstarted{}) {
  advance_to(0);
}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Scene& Simulation::scene() const { return parts_->scene; }
const Options& Simulation::options() const { return parts_->options; }
std::string Simulation::device_name() const { return parts_->device->description(); }
const FrameLayout& Simulation::frame_layout() const { return parts_->frame(); }

bool Simulation::mesh_changed_since(size_t mesh, double seconds) const {
  return parts_->meshes.changes_between(mesh, seconds, time());
}

double Simulation::time() const {
  parts_->catch_up();
  return parts_->time;
}

double Simulation::time_after(int64_t steps) const {
  parts_->catch_up();
  return static_cast<double>(parts_->scheduler.step() + steps) / scene().simulation.steps_per_second;
}

void Simulation::on_long_work(std::function<void()> check) { parts_->scheduler.between_passes = std::move(check); }

void Simulation::advance_to(double seconds) {
  parts_->catch_up_uncaptured();
  parts_->scheduler.advance_to(parts_->tick_at(seconds));
  parts_->time = seconds;
}

void Simulation::advance_to(double seconds, const FrameTarget& target) {
  parts_->advance_into(seconds, [&target] { return target; });
}

std::span<std::byte> Simulation::advance_to_own_frame(double seconds, vec3 eye, vec3 forward) {
  const auto target = [&] { return FrameTarget{own_frame_memory(), eye, forward}; };
  parts_->advance_into(seconds, std::cref(target));
  return own_frame_memory();
}

std::span<std::byte> Simulation::own_frame_memory() {
  return {parts_->frame_memory.reserve(frame_layout().bytes), frame_layout().bytes};
}

void Simulation::wait() { parts_->device->wait(); }
std::vector<Vertex> Simulation::read_mesh(size_t mesh) { return parts_->meshes.read(mesh, time()); }

void Simulation::download(std::span<const std::byte> from, std::byte* to) {
  parts_->device->download(to, from.data(), from.size());
}

}  // namespace spindrift

#include "spindrift/simulation.h"

#include <fmt/format.h>

#include "host/simulation/devices.h"
#include "host/simulation/parts.h"

namespace spindrift {
namespace {

Scene loaded(Scene scene) {
  load_meshes(scene);
  return scene;
}

}  // namespace

Simulation::Parts::Parts(Scene given_scene, const Options& given_options)
    : scene(loaded(std::move(given_scene))),
      layout(scene),
      options(given_options),
      device(open_device(options)),
      stages(*device),
      particles((require_free(layout.state_bytes()), *device), stages, scene, layout),
      meshes(*device, stages, scene, layout.frame, particles.program()),
      sorter(*device, stages, layout.frame, [this](size_t bytes) { require_free(bytes); }) {
  options.device = device->is_cuda() ? DeviceKind::cuda : DeviceKind::cpu;
  options.threads = kernels::open_cpu(options.threads)->threads();
  particles.between_passes = options.on_long_work;
}

void Simulation::Parts::require_free(size_t bytes) const {
  require_memory(scene, layout, bytes, device->free_bytes(), device->description());
}

kernels::Tick Simulation::Parts::tick_at(double seconds) const {
  const double latest = Particles::kMaxSteps / scene.simulation.steps_per_second;
  if (!(seconds >= 0 && seconds <= latest)) {
    throw InputError(fmt::format("the time must be from 0 to the limit of {:.3g} s, not {}", latest, seconds));
  }
  // Far from 0, a time in seconds can miss the step that it stands for by several ticks.
  const double steps = seconds * scene.simulation.steps_per_second;
  const bool is_whole = std::abs(steps - std::round(steps)) <= steps * 0x1p-51;
  return kernels::nearest_tick((is_whole ? std::round(steps) : steps) * kernels::kTicksPerStep);
}

void Simulation::Parts::require_fit(const FrameTarget& target) const {
  if (target.memory.size() < layout.frame.bytes) {
    throw InputError(
        fmt::format("a frame needs {} bytes, and the target has {}", layout.frame.bytes, target.memory.size()));
  }
  if (reinterpret_cast<uintptr_t>(target.memory.data()) % FrameTarget::kAlignment != 0) {
    throw InputError(fmt::format("a frame's memory must be aligned to {} bytes", FrameTarget::kAlignment));
  }
}

void Simulation::Parts::advance_and_hold(double seconds, const Particles::CommonLaunch& launch_common) {
  catch_up_uncaptured();
  particles.advance_to(tick_at(seconds), sorter.unsorted(), launch_common);
  time = seconds;
}

void Simulation::Parts::deliver_meshes(const FrameTarget& target) {
  for (const MeshParticles& group : layout.frame.mesh_particles) sorter.deliver(group.records, target);
  meshes.write_frame(time, target);
}

Simulation::Simulation(Scene scene, const Options& options, Unstarted /*tag*/)
    : parts_(std::make_unique<Parts>(std::move(scene), options)) {}
Simulation::Simulation(Scene scene, const Options& options) : Simulation(std::move(scene), options, Unstarted{}) {
  advance_to(0);
}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Scene& Simulation::scene() const { return parts_->scene; }
const Options& Simulation::options() const { return parts_->options; }
std::string Simulation::device_name() const { return parts_->device->description(); }
const FrameLayout& Simulation::frame_layout() const { return parts_->layout.frame; }

bool Simulation::mesh_changed_since(size_t mesh, double seconds) const {
  return parts_->meshes.changes_between(mesh, seconds, time());
}

double Simulation::time() const {
  parts_->catch_up();
  return parts_->time;
}

double Simulation::time_after(int64_t steps) const {
  parts_->catch_up();
  return static_cast<double>(parts_->particles.step() + steps) / scene().simulation.steps_per_second;
}

void Simulation::on_long_work(std::function<void()> check) { parts_->particles.between_passes = std::move(check); }

void Simulation::advance_to(double seconds) {
  parts_->catch_up_uncaptured();
  parts_->particles.advance_to(parts_->tick_at(seconds));
  parts_->time = seconds;
}

void Simulation::advance_to(double seconds, const FrameTarget& target) {
  Parts& parts = *parts_;
  parts.require_fit(target);
  parts.catch_up_uncaptured();
  const kernels::Tick tick = parts.tick_at(seconds);
  if (!parts.replay_frame(tick, target))
    parts.write_records(target, [&](kernels::Batches batches) { parts.particles.advance_to(tick, batches); });
  parts.has_drawn = true;
  parts.meshes.write_frame(seconds, target);
  parts.time = seconds;
}

std::span<std::byte> Simulation::own_frame_memory() {
  if (!parts_->frame_memory) {
    parts_->require_free(frame_layout().bytes);
    parts_->frame_memory = parts_->device->allocate<std::byte>(frame_layout().bytes);
  }
  return {parts_->frame_memory.get(), frame_layout().bytes};
}

void Simulation::wait() { parts_->device->wait(); }
Census Simulation::census() { return parts_->particles.census(); }
uint64_t Simulation::hash() { return parts_->particles.hash() + parts_->meshes.hash(time_after(0)); }
std::vector<Vertex> Simulation::read_mesh(size_t mesh) { return parts_->meshes.read(mesh, time()); }
size_t Simulation::bytes_moved_by_frame() { return parts_->particles.bytes_moved_by_frame(); }

void Simulation::download(std::span<const std::byte> from, std::byte* to) {
  parts_->device->download(to, from.data(), from.size());
}

void Simulation::read_particles(const std::function<void(std::span<const ParticleState>)>& take) {
  parts_->catch_up();
  parts_->particles.read(take);
}

std::vector<ParticleState> Simulation::read_particles() {
  std::vector<ParticleState> all;
  read_particles([&](std::span<const ParticleState> piece) { all.insert(all.end(), piece.begin(), piece.end()); });
  return all;
}

std::vector<StageTime> Simulation::time_stages(const std::function<void()>& work) { return parts_->stages.time(work); }

std::vector<double> Simulation::time_each(int times, const std::function<void()>& work) {
  return parts_->stages.time_each(times, work);
}

}  // namespace spindrift

#include "host/simulation/handles.h"

#include <fmt/format.h>

#include "kernels/device/store.h"

namespace spindrift {

Handles::Handles(kernels::Device& device, Scene& scene, std::span<kernels::HandleKeys> on_device)
    : device_(device), scene_(scene), on_device_(on_device) {
  for (const vec3 start : scene.handles) on_host_.push_back({{}, 0, start});
}

void Handles::move(Handle handle, vec3 value) {
  if (handle.index < 0 || handle.index >= std::ssize(on_host_))
    throw InputError("the handle is not of this scene; call Scene::handle_for before making the Simulation");
  if (!glm::all(glm::lessThanEqual(glm::abs(value), vec3(Geometry::kMaxCoordinate)))) {
    throw InputError(fmt::format("a handle cannot move to [{}, {}, {}]; the limit is {:g}", value.x, value.y, value.z,
                                 Geometry::kMaxCoordinate));
  }
  on_host_[handle.index].wanted = value;
  device_.for_each(1, kernels::Store<kernels::vec3>{&on_device_[handle.index].wanted, value});
}

void Handles::hold_still() {
  for (kernels::HandleKeys& handle : on_host_) handle.hold_still();
  device_.upload(on_device_.data(), on_host_.data(), on_device_.size_bytes());
  pose_meshes();
}

void Handles::reach_on_host(kernels::Step from, kernels::Tick until) {
  kernels::Clock clock{};
  clock.to = from;
  const kernels::ExtendHandleKeys extend{on_host_.data(), &clock, until - kernels::end_of(from),
                                         scene_.simulation.steps_per_second};
  for (int64_t index = 0; index < std::ssize(on_host_); ++index) extend(index);
  pose_meshes();
}

void Handles::reach_on_device(const kernels::Clock* clock, kernels::Tick ticks) {
  device_.for_each(std::ssize(on_device_),
                   kernels::ExtendHandleKeys{on_device_.data(), clock, ticks, scene_.simulation.steps_per_second});
}

void Handles::pose_meshes() {
  const auto follow = [this](Animated<vec3>& value) {
    if (value.handle < 0) return;
    if (value.handle >= std::ssize(on_host_)) throw InputError("a value has a handle from another scene");
    value.keys.clear();
    for (const kernels::Key& key : on_host_[value.handle].keys) value.keys.push_back({key.time, key.value});
  };
  for (Mesh& mesh : scene_.meshes) {
    follow(mesh.position);
    follow(mesh.rotation);
    if (mesh.snow) follow(mesh.snow->direction);
    if (mesh.black_hole) follow(mesh.black_hole->position);
  }
}

}  // namespace spindrift

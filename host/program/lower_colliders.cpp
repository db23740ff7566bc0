#include "host/program/lower.h"
#include "kernels/meshes/shell.h"

namespace spindrift {
namespace {

/// A particle with a radius meets a shape as a point would meet the same shape, grown by that radius.
struct ShapeLowering {
  kernels::Collider& collider;
  float radius;

  void operator()(const PlaneCollider& plane) const {
    collider.shape.hold(kernels::HalfSpace{unit(plane.normal), -radius});
  }

  void operator()(const SphereCollider& sphere) const {
    collider.shape.hold(kernels::Ball{{}, sphere.radius + radius});
    collider.extent = vec3(sphere.radius + radius);
  }

  void operator()(const BoxCollider& box) const {
    collider.extent = glm::max(box.size / 2.0F + (box.inside ? -radius : radius), 0.0F);
    if (box.inside) {
      collider.shape.hold(kernels::Container{{collider.extent}});
    } else {
      collider.shape.hold(kernels::SolidBox{{collider.extent}});
    }
  }

  void operator()(const CapsuleCollider& capsule) const {
    collider.shape.hold(kernels::Capsule{{}, capsule.radius + radius, {}, capsule.height / 2 - capsule.radius});
    collider.extent = vec3(capsule.height / 2 + radius);
  }

  void operator()(const MeshCollider& /*mesh*/) const {}
};

}  // namespace

Surroundings lower_collider(Arena& arena, const Collider& collider, float radius) {
  kernels::ColliderSource source{{}, {lower_track(arena, collider.position), lower_track(arena, collider.rotation)}};
  std::visit(ShapeLowering{source.collider, radius}, collider.kind);
  source.collider.surface = {collider.bounce, collider.friction, collider.kill, false, source.path.animated()};
  return {{}, {source}, source.path.animated()};
}

Surroundings lower_obstacle(Arena& arena, Trees& trees, const Collider& collider, float radius, uint64_t* landings) {
  Surroundings lowered = lower_collider(arena, collider, radius);
  const auto* mesh = std::get_if<MeshCollider>(&collider.kind);
  if (mesh == nullptr) return lowered;

  const auto& [tree, bounds] = trees.of(*mesh->source.geometry, mesh->scale);
  const float most_play = collider.rotation.keys.empty() ? 0 : tree.reach / 4;
  const float margin = radius + most_play + tree.reach / 64;
  kernels::Collider& shell = lowered.colliders.front().collider;
  shell.shape.hold(kernels::SolidBox{{(bounds.high - bounds.low) / 2.0F + margin, (bounds.high + bounds.low) / 2.0F}});
  shell.extent = vec3(tree.reach + radius);
  shell.mesh = arena.upload<kernels::MeshShell>({{tree, radius, most_play, landings}}).data;
  return lowered;
}

}  // namespace spindrift

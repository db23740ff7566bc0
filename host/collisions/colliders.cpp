#include "host/collisions/colliders.h"

#include "host/scene/tracks.h"
#include "kernels/collisions/shell.h"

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

kernels::ColliderSource lower_obstacle(Arena& arena, Trees& trees, const Obstacle& obstacle, float radius,
                                       uint64_t* landings) {
  const Collider& collider = obstacle.collider;
  kernels::ColliderSource lowered{{}, {lower_track(arena, collider.position), lower_track(arena, collider.rotation)}};
  // A horizon captures a particle by its centre, so it is not grown by the radius.
  std::visit(ShapeLowering{lowered.collider, obstacle.is_horizon ? 0 : radius}, collider.kind);
  lowered.collider.surface = {collider.bounce, collider.friction, collider.kill, obstacle.is_horizon,
                              lowered.path.animated()};
  const auto* mesh = std::get_if<MeshCollider>(&collider.kind);
  if (mesh == nullptr) return lowered;

  const auto& [tree, bounds] = trees.of(*mesh->source.geometry, mesh->scale);
  const float rotation_margin = collider.rotation.keys.empty() ? 0 : tree.reach / 4;
  const float margin = radius + rotation_margin + tree.reach / 64;
  kernels::Collider& shell = lowered.collider;
  shell.shape.hold(kernels::SolidBox{{(bounds.high - bounds.low) / 2.0F + margin, (bounds.high + bounds.low) / 2.0F}});
  shell.extent = vec3(tree.reach + radius);
  shell.mesh = arena.upload<kernels::MeshShell>({{tree, radius, rotation_margin, landings}}).data;
  return lowered;
}

}  // namespace spindrift

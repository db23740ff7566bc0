// The ways that a scene's meshes and its particles act on each other.
#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// Whether a force, a collider or settling snow with this `emitters` key acts on the emitter.
bool reaches(const std::optional<std::vector<std::string>>& names, const Emitter& emitter);

/// A collider with its references resolved: one that names a mesh holds that mesh's geometry and transform.
struct Obstacle {
  Collider collider;
  std::optional<size_t> settles_on{};  // the mesh whose snow the particles become
  bool is_horizon = false;             // of an attractor, where a death is no collision
};

/// In the order that wins a tie: horizons, the meshes that snow settles on, and the scene's colliders.
std::vector<Obstacle> obstacles_of(const Scene& scene);

/// The place in the scene of the mesh that an emitter is shed from, if it is.
std::optional<size_t> shed_mesh_of(const Scene& scene, const Emitter& emitter);

/// Whether a loaded shape has no area to give birth on, and so uses its vertices.
bool is_cloud(const MeshShape& shape);

/// Whether an emitter's particles take the colours of its shape.
bool is_painted(const Emitter& emitter);

/// Whether a mesh keeps sheltered snow off what is under it. An additive mesh does not.
inline bool is_roof(const Mesh& mesh) { return mesh.blend != Blend::additive; }
/// Whether a mesh's long edges are divided as it loads.
inline bool has_snow_detail(const Mesh& mesh) {
  return mesh.snow && (mesh.snow->shelter || mesh.snow->settle || mesh.snow->detail);
}

}  // namespace spindrift

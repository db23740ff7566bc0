#include "host/scene/felt_geometry.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "host/scene/mesh_links.h"
#include "kernels/maths/random.h"

namespace spindrift {
namespace {

/// Which parts of a geometry affect motion. A point's normal matters only to `radial_speed`, and a triangle's follows
/// from its positions.
enum class Felt : uint8_t { triangles, points, oriented_points };
using Use = std::pair<const Geometry*, Felt>;

struct NamedUse {
  std::string name;
  Use use;
};

Felt felt_of(const Emitter& emitter, const MeshShape& shape) {
  if (!is_cloud(shape)) return Felt::triangles;
  return emitter.radial_speed.min != 0 || emitter.radial_speed.max != 0 ? Felt::oriented_points : Felt::points;
}

std::vector<NamedUse> uses_in(const Scene& scene) {
  std::vector<NamedUse> uses;
  const auto add = [&](const MeshSource& source, const std::string& owner, Felt felt = Felt::triangles) {
    uses.push_back({source.file ? source.file->string() : owner, {source.geometry.get(), felt}});
  };
  for (const Mesh& mesh : scene.meshes) {
    if (moves_particles(scene, mesh)) add(mesh.source, fmt::format("the mesh \"{}\"", mesh.name));
  }
  for (size_t index = 0; index < scene.colliders.size(); ++index) {
    const auto* kind = std::get_if<MeshCollider>(&scene.colliders[index].kind);
    if (kind != nullptr && !kind->mesh) add(kind->source, fmt::format("collider {}", index));
  }
  std::map<std::string_view, const Emitter*> by_name;
  for (const Emitter& emitter : scene.emitters) by_name[emitter.name] = &emitter;
  for (const auto& [name, emitter] : by_name) {
    const auto* shape = std::get_if<MeshShape>(&emitter->shape.kind);
    if (shape != nullptr) add(shape->source, fmt::format("the shape of \"{}\"", name), felt_of(*emitter, *shape));
  }
  return uses;
}

/// The order of triangles or points counts, since births pick them by it, and settled snow is stored in it.
uint64_t hash_of(Use use) {
  const auto [geometry, felt] = use;
  uint64_t hash = 0;
  const auto add = [&](vec3 vector) {
    // Adding 0 turns -0 into 0.
    for (int axis = 0; axis < 3; ++axis) hash = kernels::combine(hash, std::bit_cast<uint32_t>(vector[axis] + 0.0F));
  };
  if (felt == Felt::triangles) {
    for (const glm::uvec3 triangle : geometry->triangles) {
      for (int corner = 0; corner < 3; ++corner) add(geometry->vertices[triangle[corner]].position);
    }
    return hash;
  }
  for (const Vertex& vertex : geometry->vertices) {
    add(vertex.position);
    if (felt == Felt::oriented_points) add(vertex.normal);
  }
  return hash;
}

}  // namespace

std::vector<GeometryDigest> digest_geometry(const Scene& scene) {
  std::vector<GeometryDigest> digests;
  std::map<Use, uint64_t> hashes;  // many colliders may share one large file
  for (const auto& [name, use] : uses_in(scene)) {
    const auto [known, is_new] = hashes.try_emplace(use);
    if (is_new) known->second = hash_of(use);
    digests.push_back({name, known->second});
  }
  return digests;
}

bool have_same_geometry(const Scene& scene, const Scene& other) {
  return std::ranges::equal(uses_in(scene), uses_in(other), [](const NamedUse& first, const NamedUse& second) {
    return first.use == second.use || hash_of(first.use) == hash_of(second.use);
  });
}

}  // namespace spindrift

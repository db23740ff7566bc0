#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <set>

#include "host/geometry/refine.h"
#include "host/scene/keys.h"
#include "host/scene/mesh_links.h"

namespace spindrift {
namespace {

class MeshLoader {
 public:
  explicit MeshLoader(const Scene& scene) : scene_(scene) {}

  void load(MeshSource& source, const KeyPath& path, bool needs_faces) {
    const KeyPath blamed = source.file ? path / "file" : path;
    try {
      if (!source.geometry) source.geometry = fetch(source);
    } catch (const InputError& error) {
      throw key_error(scene_, blamed, error.what());
    }
    const Geometry& geometry = *source.geometry;
    const auto require = [&](bool holds, std::string_view problem) {
      if (!holds) throw key_error(scene_, blamed, fmt::format("{} {}", source.file.value_or("it").string(), problem));
    };
    require(!geometry.vertices.empty(), "has no vertices");
    require(!needs_faces || !geometry.triangles.empty(),
            "has no faces, so it cannot be drawn or hit; its points can serve as an emitter's shape");
    for (const glm::uvec3 triangle : geometry.triangles) {
      require(std::max({triangle.x, triangle.y, triangle.z}) < geometry.vertices.size(), "has an index out of range");
    }
    notices.insert(geometry.notices.begin(), geometry.notices.end());
  }

  std::set<std::string> notices;

 private:
  std::shared_ptr<const Geometry> fetch(const MeshSource& source) {
    auto& geometry = loaded_[{source.file, source.primitive, source.segments}];
    if (!geometry) {
      geometry = std::make_shared<Geometry>(source.file ? load_geometry(*source.file)
                                                        : make_primitive(source.primitive.value(), source.segments));
    }
    return geometry;
  }

  using Recipe = std::tuple<std::optional<std::filesystem::path>, std::optional<Primitive>, std::optional<int>>;

  const Scene& scene_;
  std::map<Recipe, std::shared_ptr<const Geometry>> loaded_;
};

/// Shelter and drifts are worked out for each vertex, so a coarse mesh needs more of them.
void add_snow_detail(Scene& scene, size_t index) {
  constexpr double kEdgesAcross = 128;
  Mesh& mesh = scene.meshes[index];
  if (!has_snow_detail(mesh)) return;
  vec3 scale = mesh.scale.keys.empty() ? vec3(mesh.scale.value) : vec3(0);
  for (const auto& key : mesh.scale.keys) scale = glm::max(scale, glm::abs(vec3(key.value)));
  Bounds bounds;
  for (const Vertex& vertex : mesh.source.geometry->vertices) bounds.add(vertex.position);
  const double diagonal = glm::length(glm::dvec3(bounds.max - bounds.min) * glm::dvec3(scale));
  try {
    mesh.source.geometry =
        refined(mesh.source.geometry, scale, mesh.snow->detail ? *mesh.snow->detail : diagonal / kEdgesAcross);
  } catch (const InputError& error) {
    throw key_error(scene, mesh_key(index) / "snow" / "detail", error.what());
  }
}

}  // namespace

std::vector<std::string> load_meshes(Scene& scene) {
  validate(scene);
  MeshLoader loader(scene);
  for (size_t index = 0; index < scene.meshes.size(); ++index) {
    loader.load(scene.meshes[index].source, mesh_key(index), /*needs_faces=*/true);
    add_snow_detail(scene, index);
  }
  for (size_t index = 0; index < scene.colliders.size(); ++index) {
    auto* kind = std::get_if<MeshCollider>(&scene.colliders[index].kind);
    if (kind != nullptr && !kind->mesh) loader.load(kind->source, KeyPath{"collider"} / index, /*needs_faces=*/true);
  }
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    Emitter& emitter = scene.emitters[index];
    if (emitter.mesh) loader.load(*emitter.mesh, emitter_key(index) / "mesh", /*needs_faces=*/true);
    if (auto* shape = std::get_if<MeshShape>(&emitter.shape.kind)) {
      loader.load(shape->source, emitter_key(index) / "shape", /*needs_faces=*/false);
      if (shape->in_order && !shape->source.geometry->triangles.empty())
        throw key_error(scene, emitter_key(index) / "shape" / "in_order", "is for a file of points, with no faces");
    }
  }
  return {loader.notices.begin(), loader.notices.end()};
}

}  // namespace spindrift

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/scene/keys.h"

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
            "has no faces, so it cannot be drawn; its points can serve as an emitter's shape");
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

}  // namespace

std::vector<std::string> load_meshes(Scene& scene) {
  validate(scene);
  MeshLoader loader(scene);
  for (size_t index = 0; index < scene.meshes.size(); ++index) {
    loader.load(scene.meshes[index].source, mesh_key(index), /*needs_faces=*/true);
  }
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    Emitter& emitter = scene.emitters[index];
    if (emitter.mesh) loader.load(*emitter.mesh, emitter_key(index) / "mesh", /*needs_faces=*/true);
    if (auto* shape = std::get_if<MeshShape>(&emitter.shape.kind)) {
      loader.load(shape->source, emitter_key(index) / "shape", /*needs_faces=*/false);
    }
  }
  return {loader.notices.begin(), loader.notices.end()};
}

}  // namespace spindrift

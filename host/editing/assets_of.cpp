#include "host/editing/assets_of.h"

#include "host/scene/keys.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

struct AssetFinder : Assets {
  void operator()(std::string_view /*key*/, auto& member, auto&&... /*description and limits*/) { visit(member); }
  void one_of(std::string_view /*key*/, auto& kind, bool /*required*/) {
    std::visit([this](auto& held) { this->visit(held); }, kind);
  }

  template <class T>
  void visit(T& value) {
    if constexpr (std::is_same_v<T, fs::path>) files.push_back(value);
    if constexpr (std::is_same_v<T, MeshSource>) meshes.push_back(&value);
    if constexpr (requires { meshes.push_back(&value.source); }) meshes.push_back(&value.source);
    if constexpr (Table<T>) value.declare(*this);
  }
  template <class T>
  void visit(std::optional<T>& value) {
    if (value) visit(*value);
  }
  template <Table T>
  void visit(std::vector<T>& entries) {
    for (T& entry : entries) visit(entry);
  }
};

}  // namespace

Assets assets_of(Scene& scene) {
  AssetFinder finder;
  finder.visit(scene);
  return finder;
}

std::vector<fs::path> files_of(const MeshSource& source) {
  if (!source.file) return {};
  std::vector<fs::path> files{*source.file};
  const fs::path folder = fs::absolute(*source.file).parent_path();
  const std::string format = extension_of(*source.file);
  if (format == ".obj" || format == ".gltf") {
    std::error_code unreadable;
    for (const fs::path& beside : fs::directory_iterator(folder, unreadable)) {
      if (extension_of(beside) == (format == ".obj" ? ".mtl" : ".bin")) files.push_back(beside);
    }
  }
  if (!source.geometry) return files;
  if (!source.geometry->notices.empty()) files.push_back(folder);  // where what is missing may yet appear
  for (const MeshPart& part : source.geometry->parts) {
    if (part.material.image) files.emplace_back(part.material.image->name);
    if (part.material.normal_map) files.emplace_back(part.material.normal_map->name);
  }
  return files;
}

}  // namespace spindrift

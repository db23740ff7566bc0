#pragma once

#include <assimp/scene.h>

#include <map>

#include "host/geometry/mesh_validation.h"
#include "spindrift/geometry.h"

namespace spindrift {

/// Reads the materials of one mesh file. A texture that cannot be found leaves a notice and the plain colour.
class MaterialReader {
 public:
  MaterialReader(const aiScene& scene, std::filesystem::path file, MeshFormat format, std::vector<std::string>& notices)
      : scene_(scene), file_(std::move(file)), format_(format), notices_(notices) {}

  PartMaterial read(const aiMaterial& source);

 private:
  std::shared_ptr<const EncodedImage> texture(const aiMaterial& source, aiTextureType type);
  EncodedImage fetch(const std::string& name) const;

  const aiScene& scene_;
  std::filesystem::path file_;
  MeshFormat format_;
  std::vector<std::string>& notices_;
  std::map<std::string, std::shared_ptr<const EncodedImage>> textures_;
};

/// Which of a mesh's sets of UVs its material's image uses, and what the material does to them.
struct UvMapping {
  explicit UvMapping(const aiMaterial& source);

  vec2 apply(vec2 uv) const { return origin + across * uv.x + up * uv.y; }

  int set = 0;
  vec2 origin{0, 0};
  vec2 across{1, 0};
  vec2 up{0, 1};
};

}  // namespace spindrift

#include "host/geometry/mesh_materials.h"

#include <assimp/GltfMaterial.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "host/scene/input_file.h"
#include "kernels/maths/arithmetic.h"
#include "spindrift/error.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxTextureBytes = size_t{1} << 30;

template <class T>
T property(const aiMaterial& source, const char* key, unsigned type, unsigned index, T otherwise) {
  source.Get(key, type, index, otherwise);
  return otherwise;
}

Wrap wrap_of(int mode) {
  return mode == aiTextureMapMode_Clamp ? Wrap::clamp : mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

/// glTF names files by URI, where a space is "%20".
std::string unescaped(std::string name) {
  for (size_t at = 0; at + 2 < name.size(); ++at) {
    uint8_t code = 0;
    if (name[at] == '%' && std::from_chars(&name[at + 1], &name[at + 3], code, 16).ptr == &name[at + 3]) {
      name.replace(at, 3, 1, static_cast<char>(code));
    }
  }
  return name;
}

/// Exporters write backslashes, and paths that held only on the artist's machine.
fs::path locate(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path alone = fs::path(name).filename();
  for (const fs::path& place : {folder / name, folder / unescaped(name), folder / alone, folder / "textures" / alone}) {
    if (std::error_code unreadable; fs::is_regular_file(place, unreadable)) return place;
  }
  throw InputError(fmt::format("{}: no such file", (folder / name).string()));
}

}  // namespace

PartMaterial MaterialReader::read(const aiMaterial& source) {
  PartMaterial material;
  material.image = texture(source, aiTextureType_DIFFUSE);
  material.normal_map = texture(source, aiTextureType_NORMALS);
  // Blender writes an OBJ's normal map as its bump map.
  if (!material.normal_map) material.normal_map = texture(source, aiTextureType_HEIGHT);
  material.wrap = {wrap_of(property(source, AI_MATKEY_MAPPINGMODE_U_DIFFUSE(0), 0)),
                   wrap_of(property(source, AI_MATKEY_MAPPINGMODE_V_DIFFUSE(0), 0))};
  const aiColor4D color = property(source, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1));
  if (format_ == MeshFormat::gltf) {
    const aiString mode = property(source, AI_MATKEY_GLTF_ALPHAMODE, aiString("OPAQUE"));
    material.color = {color.r, color.g, color.b, color.a};
    material.lit = property(source, AI_MATKEY_SHADING_MODEL, 0) != aiShadingMode_Unlit;
    material.two_sided = property(source, AI_MATKEY_TWOSIDED, false);
    material.ignores_alpha = mode == aiString("OPAQUE");
    if (mode == aiString("MASK")) material.alpha_cutoff = property(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F);
  } else if (format_ == MeshFormat::obj || format_ == MeshFormat::fbx) {
    // In these formats an image stands in for the colour. The default material's grey is Assimp's own.
    const bool has_color = !material.image && source.GetName() != aiString(AI_DEFAULT_MATERIAL_NAME);
    if (has_color) material.color = {color.r, color.g, color.b, 1};
    // Exporters disagree on whether 0 is opaque or clear, and nobody means a mesh to be invisible, so ignore 0.
    if (const float opacity = property(source, AI_MATKEY_OPACITY, 1.0F); opacity > 0) material.color.a = opacity;
  }
  for (int channel = 0; channel < 4; ++channel) material.color[channel] = kernels::saturate(material.color[channel]);
  return material;
}

std::shared_ptr<const EncodedImage> MaterialReader::texture(const aiMaterial& source, aiTextureType type) {
  aiString name;
  if (source.GetTexture(type, 0, &name) != aiReturn_SUCCESS) return nullptr;
  const auto [entry, is_new] = textures_.try_emplace(name.C_Str());
  try {
    if (is_new) entry->second = std::make_shared<EncodedImage>(fetch(entry->first));
  } catch (const InputError& error) {
    notices_.push_back(fmt::format("{}: a texture is left out: {}", file_.string(), error.what()));
  }
  return entry->second;
}

EncodedImage MaterialReader::fetch(const std::string& name) const {
  const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
  if (embedded != nullptr && embedded->mHeight == 0) {  // then its width is a count of bytes
    return {fmt::format("{}, texture {}", file_.string(), name),
            {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}};
  }
  const fs::path place = locate(file_.parent_path(), name);
  return {place.string(), read_file(place, kMaxTextureBytes)};
}

UvMapping::UvMapping(const aiMaterial& source) : set(property(source, AI_MATKEY_UVWSRC_DIFFUSE(0), 0)) {
  aiUVTransform moved;
  if (source.Get(AI_MATKEY_UVTRANSFORM_DIFFUSE(0), moved) != aiReturn_SUCCESS) return;
  // Assimp restates glTF's turn about the top left corner as one about the middle. This undoes that.
  const vec2 turn = kernels::on_circle(-moved.mRotation / kernels::kTau);
  const vec2 scale(moved.mScaling.x, moved.mScaling.y);
  across = scale.x * vec2(turn.x, turn.y);
  up = scale.y * vec2(-turn.y, turn.x);
  const vec2 top_left(moved.mTranslation.x - scale.x * (1 + turn.y - turn.x) / 2,
                      moved.mTranslation.y + scale.y * (3 - turn.y - turn.x) / 2);
  origin = top_left - up;
}

}  // namespace spindrift

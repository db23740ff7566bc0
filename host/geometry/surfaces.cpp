#include "spindrift/surfaces.h"

#include <fmt/format.h>

#include <set>

#include "host/scene/keys.h"
#include "spindrift/animation.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

/// The keys that a mesh and an emitter of mesh particles have in common.
struct Overrides {
  KeyPath path;
  const MeshSource& source;
  std::optional<fs::path> image;
  std::optional<fs::path> normal_map;
  std::optional<Blend> blend;
  std::optional<bool> lit;
  Flipbook flipbook;
  bool repeats;  // the UVs are tiled or moved
};

Image load_named(const Scene& scene, const KeyPath& key, const fs::path& file, ImageContent content,
                 const Flipbook& book = {}) {
  try {
    Image image = load_image(file, content);
    require_pixel_for_each_cell(image, book.columns, book.rows);
    return image;
  } catch (const InputError& error) {
    throw key_error(scene, key, error.what());
  }
}

Texture named_by_scene(const Scene& scene, const KeyPath& key, const fs::path& file, ImageContent content,
                       const Flipbook& book = {}) {
  return {fmt::format("{} {}x{} {}", static_cast<int>(content), book.columns, book.rows, file.string()),
          [=, &scene] { return load_named(scene, key, file, content, book); }, file};
}

/// A mesh file's bump map may hold normals or heights. A grey image is taken to be heights.
void require_normals_not_heights(const Image& image) {
  const auto is_grey = [](glm::vec4 pixel) { return std::abs(pixel.r - pixel.b) + std::abs(pixel.g - pixel.b) < 0.1F; };
  if (std::ranges::all_of(image.pixels, is_grey))
    throw InputError("it holds heights, and only normal maps are supported");
}

std::optional<Texture> named_by_file(const std::shared_ptr<const EncodedImage>& encoded, ImageContent content,
                                     const Notify& notify, const Flipbook& book = {}) {
  if (!encoded) return std::nullopt;
  const auto load = [=]() -> std::optional<Image> {
    std::optional<Image> image;
    try {
      image = decode_image(encoded->bytes, encoded->name, content);
      require_pixel_for_each_cell(*image, book.columns, book.rows);
      if (content == ImageContent::data) require_normals_not_heights(*image);
      return image;
    } catch (const InputError& error) {
      // The decoder's own errors name the image.
      notify(fmt::format("a texture is left out: {}{}", image ? encoded->name + ": " : "", error.what()));
      return std::nullopt;
    }
  };
  return Texture{fmt::format("{} {}", static_cast<int>(content), fmt::ptr(encoded.get())), load};
}

Surface surface_of(const Scene& scene, const MeshPart& part, const Overrides& keys, const Notify& notify) {
  const PartMaterial& material = part.material;
  const bool ignores_alpha = material.ignores_alpha && !keys.blend && !keys.image;
  ImageContent content = keys.blend == Blend::premultiplied ? ImageContent::premultiplied_color : ImageContent::color;
  if (ignores_alpha) content = ImageContent::opaque_color;

  Surface surface{.first_triangle = part.first_triangle,
                  .triangles = part.triangles,
                  .color = {vec3(material.color), ignores_alpha ? 1 : material.color.a},
                  .image = named_by_file(material.image, content, notify, keys.flipbook),
                  .normal_map = named_by_file(material.normal_map, ImageContent::data, notify),
                  .wrap = material.wrap,
                  .lit = keys.lit.value_or(material.lit),
                  .two_sided = material.two_sided,
                  .additive = keys.blend == Blend::additive,
                  .alpha_cutoff = keys.blend || keys.image ? std::nullopt : material.alpha_cutoff};
  if (keys.blend == Blend::opaque) surface.alpha_cutoff = 0.5F;
  if (keys.image) {
    surface.color = glm::vec4(1);
    surface.image = named_by_scene(scene, keys.path / "image", *keys.image, content, keys.flipbook);
    surface.wrap = {Wrap::repeat, Wrap::repeat};
  }
  if (keys.normal_map) {
    surface.normal_map = named_by_scene(scene, keys.path / "normal_map", *keys.normal_map, ImageContent::data);
  }
  // Clamp an image that is not tiled, so that filtering does not blend in its opposite edge.
  const bool has_cells = keys.flipbook.columns * keys.flipbook.rows > 1;
  if ((keys.source.primitive || has_cells) && !keys.repeats) surface.wrap = {Wrap::clamp, Wrap::clamp};
  return surface;
}

std::vector<Surface> surfaces_of(const Scene& scene, const Overrides& keys, const Notify& notify) {
  const Geometry& geometry = *keys.source.geometry;
  if (geometry.parts.empty()) return {surface_of(scene, {0, geometry.triangles.size(), {}}, keys, notify)};
  std::vector<Surface> surfaces;
  surfaces.reserve(geometry.parts.size());
  for (const MeshPart& part : geometry.parts) surfaces.push_back(surface_of(scene, part, keys, notify));
  return surfaces;
}

void check_snow_depth(const Mesh& mesh, const Notify& notify) {
  if (!mesh.snow) return;
  const auto [min, max] = bounds_of(mesh);
  const float across = glm::distance(min, max);
  const float depth = largest_of(mesh.snow->depth);
  if (depth <= across) return;
  notify(fmt::format(
      "mesh \"{}\" is {:.3g} m across, and its snow is {:g} m deep; you may want another snow.depth or scale",
      mesh.name, across, depth));
}

}  // namespace

std::vector<Surface> surfaces_of_mesh(const Scene& scene, size_t mesh, const Notify& notify) {
  const Mesh& keys = scene.meshes[mesh];
  return surfaces_of(scene,
                     {mesh_key(mesh), keys.source, keys.image, keys.normal_map, keys.blend, keys.lit,
                      keys.flipbook.value_or(Flipbook{}), keys.tiling != vec2(1) || keys.offset != vec2(0)},
                     notify);
}

std::vector<Surface> surfaces_of_emitter(const Scene& scene, size_t emitter, const Notify& notify) {
  const Emitter& keys = scene.emitters[emitter];
  // An emitter's blend is never unset, so its default leaves the file's alpha as the file means it.
  const std::optional<Blend> blend = keys.blend == Blend::alpha ? std::nullopt : std::optional(keys.blend);
  return surfaces_of(scene,
                     {emitter_key(emitter),
                      keys.mesh.value(),
                      keys.image,
                      {},
                      blend,
                      keys.lit,
                      keys.flipbook.value_or(Flipbook{}),
                      false},
                     notify);
}

std::vector<Surface> surfaces_of_shape(const Scene& scene, size_t emitter, const Notify& notify) {
  const MeshSource& source = std::get<MeshShape>(scene.emitters[emitter].shape.kind).source;
  return surfaces_of(scene, {emitter_key(emitter) / "shape", source, {}, {}, {}, {}, {}, false}, notify);
}

Image load_background(const Scene& scene, size_t layer) {
  const auto& file = scene.backgrounds[layer].image;
  if (!file) return {1, 1, {glm::vec4(1)}};
  return load_named(scene, KeyPath{"background"} / layer / "image", *file, ImageContent::color);
}

void check_surfaces(const Scene& scene, const Notify& notify) {
  std::set<std::string> checked;
  const auto check = [&](const std::vector<Surface>& surfaces) {
    for (const Surface& surface : surfaces) {
      for (const auto& texture : {surface.image, surface.normal_map}) {
        if (texture && checked.insert(texture->identity).second) texture->load();
      }
    }
  };
  const auto check_motion = [&](const KeyPath& owner, const std::optional<Flipbook>& book) {
    if (book && book->motion_vectors)
      load_named(scene, owner / "flipbook" / "motion_vectors", *book->motion_vectors, ImageContent::data, *book);
  };
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    check(surfaces_of_mesh(scene, mesh, notify));
    check_snow_depth(scene.meshes[mesh], notify);
    check_motion(mesh_key(mesh), scene.meshes[mesh].flipbook);
  }
  for (size_t emitter = 0; emitter < scene.emitters.size(); ++emitter) {
    if (scene.emitters[emitter].mesh) {
      check(surfaces_of_emitter(scene, emitter, notify));
      check_motion(emitter_key(emitter), scene.emitters[emitter].flipbook);
    }
    const auto* shape = std::get_if<MeshShape>(&scene.emitters[emitter].shape.kind);
    if (shape != nullptr && shape->colors.value_or(false)) check(surfaces_of_shape(scene, emitter, notify));
  }
  for (size_t layer = 0; layer < scene.backgrounds.size(); ++layer) load_background(scene, layer);
}

}  // namespace spindrift

// The colours that particles take from the mesh or the points that they are born on.

#include "host/emission/paint.h"

#include <set>

#include "host/geometry/trees.h"
#include "host/scene/mesh_links.h"
#include "spindrift/color.h"
#include "spindrift/surfaces.h"

namespace spindrift {
namespace {

using kernels::Paint;

/// A draw record holds shares of the emitter's own colour, so none may be above 1.
glm::vec4 bounded(glm::vec4 color) { return glm::clamp(color, 0.0F, 1.0F); }

class Swatches {
 public:
  Swatches(Arena& arena, const Geometry& geometry, const Mesh& keys)
      : arena_(arena), geometry_(geometry), keys_(keys), swatches_(geometry.triangles.size()) {}

  const Paint::Swatch* upload(const std::vector<Surface>& surfaces) {
    for (const Surface& surface : surfaces) paint(surface);
    return arena_.upload(swatches_).data;
  }

 private:
  void paint(const Surface& surface) {
    const Paint::Sheet* sheet = sheet_of(surface);
    const glm::vec4 tint = surface.color * to_linear(keys_.color);
    for (size_t index = surface.first_triangle; index < surface.first_triangle + surface.triangles; ++index) {
      const glm::uvec3 corners = facet_corners(geometry_.triangles[index], keys_.scale.value);
      for (int corner = 0; corner < 3; ++corner) {
        const Vertex& vertex = geometry_.vertices[corners[corner]];
        swatches_[index].colors[corner] = bounded(vertex.color * tint);
        swatches_[index].uvs[corner] = vertex.uv * keys_.tiling + keys_.offset;
      }
      swatches_[index].sheet = sheet;
    }
  }

  const Paint::Sheet* sheet_of(const Surface& surface) {
    if (!surface.image) return nullptr;
    const auto [found, is_new] = images_.try_emplace(surface.image->identity);
    if (is_new) found->second = upload_texels(surface.image->load());
    Paint::Sheet sheet = found->second;
    if (sheet.texels == nullptr) return nullptr;
    static_assert(static_cast<int>(Wrap::mirror) == static_cast<int>(Paint::Sheet::Wrap::mirror));
    sheet.across = static_cast<Paint::Sheet::Wrap>(surface.wrap[0]);
    sheet.up = static_cast<Paint::Sheet::Wrap>(surface.wrap[1]);
    return arena_.upload<Paint::Sheet>({sheet}).data;
  }

  Paint::Sheet upload_texels(const std::optional<Image>& image) {
    if (!image) return {};
    std::vector<Paint::Texel> texels;
    texels.reserve(image->pixels.size());
    for (const glm::vec4 pixel : image->pixels) {
      const glm::vec4 straight(vec3(pixel) / std::max(pixel.a, kernels::kTiny), pixel.a);
      texels.emplace_back(bounded(straight) * 65535.0F + 0.5F);
    }
    return {arena_.upload(texels).data, image->width, image->height, {}, {}};
  }

  Arena& arena_;
  const Geometry& geometry_;
  const Mesh& keys_;
  std::vector<Paint::Swatch> swatches_;
  std::map<std::string, Paint::Sheet> images_;
};

std::vector<Surface> painted_surfaces(const Scene& scene, size_t index) {
  const Notify left_to_check = [](const std::string&) {};
  if (const auto mesh = shed_mesh_of(scene, scene.emitters[index]))
    return surfaces_of_mesh(scene, *mesh, left_to_check);
  if (is_cloud(std::get<MeshShape>(scene.emitters[index].shape.kind))) return {};
  return surfaces_of_shape(scene, index, left_to_check);
}

}  // namespace

size_t texel_bytes(const Scene& scene, size_t index) {
  if (!is_painted(scene.emitters[index])) return 0;
  std::set<std::string> counted;
  size_t texels = 0;
  for (const Surface& surface : painted_surfaces(scene, index)) {
    if (!surface.image || !counted.insert(surface.image->identity).second) continue;
    if (const auto image = surface.image->load()) texels += image->pixels.size();
  }
  return texels * sizeof(Paint::Texel);
}

const Paint* lower_paint(Arena& arena, const Scene& scene, size_t index, const kernels::Shape& lowered) {
  const Emitter& emitter = scene.emitters[index];
  if (!is_painted(emitter)) return nullptr;
  Paint paint{};
  if (const auto mesh = shed_mesh_of(scene, emitter)) {
    Mesh keys = scene.meshes[*mesh];
    keys.scale = Scale();  // its facets are those of the mesh at rest
    paint.surface = lowered.as<kernels::MeshShape>();
    paint.swatches = Swatches(arena, *keys.source.geometry, keys).upload(painted_surfaces(scene, index));
  } else if (const auto& shape = std::get<MeshShape>(emitter.shape.kind); is_cloud(shape)) {
    std::vector<kernels::vec4> colors;
    for (const Vertex& vertex : shape.source.geometry->vertices) colors.emplace_back(bounded(vertex.color));
    paint.points = lowered.as<kernels::PointsShape>();
    paint.point_colors = arena.upload(colors).data;
  } else {
    Mesh keys;
    keys.scale = shape.scale;
    paint.surface = lowered.as<kernels::MeshShape>();
    paint.swatches = Swatches(arena, *shape.source.geometry, keys).upload(painted_surfaces(scene, index));
  }
  return arena.upload<Paint>({paint}).data;
}

}  // namespace spindrift

#include "viewer/models.h"

#include <algorithm>

#include "spindrift/color.h"

namespace spindrift::viewer {
namespace {

/// What the scene says of all of a model's parts.
struct Paint {
  std::string_view placer;
  std::vector<std::string_view> macros;
  SurfaceBlock block;
  const std::optional<Flipbook>& flipbook;
  bool fades;  // its tint is not always opaque
};

Model::Part make_part(const Geometry& geometry, const Surface& surface, Paint paint, MeshResources& resources) {
  const auto* image = resources.pixels(surface.image, paint.flipbook);
  const auto* normal_map = resources.pixels(surface.normal_map);
  if (image != nullptr) paint.macros.emplace_back(image->cells ? "FLIPBOOK" : "IMAGE");
  if (normal_map != nullptr) paint.macros.emplace_back("NORMAL_MAP");

  SurfaceBlock& block = paint.block;
  block.tint *= surface.color;
  block.alpha_cutoff = surface.alpha_cutoff.value_or(-1);
  block.covering = surface.additive ? 0 : 1;
  block.repeats = surface.wrap[0] != Wrap::clamp ? 1 : 0;
  if (image != nullptr && image->cells) block.sheet = image->cells->entry(0);

  bool translucent = paint.fades || block.tint.a < 1 || (image != nullptr && image->translucent);
  Bounds bounds;
  for (const glm::uvec3 triangle : std::span(geometry.triangles).subspan(surface.first_triangle, surface.triangles)) {
    for (const uint32_t vertex : {triangle.x, triangle.y, triangle.z}) {
      bounds.add(geometry.vertices[vertex].position);
      translucent |= geometry.vertices[vertex].color.a < 1;
    }
  }
  return {.first_index = static_cast<GLuint>(3 * surface.first_triangle),
          .indices = static_cast<GLuint>(3 * surface.triangles),
          .program = resources.program(paint.placer, paint.macros),
          .sampler = resources.sampler(surface.wrap),
          .image = image,
          .normal_map = normal_map,
          .block = block,
          .lit = surface.lit,
          .two_sided = surface.two_sided,
          .has_solid_pixels = !surface.additive,
          .has_translucent_pixels = surface.additive || (translucent && !surface.alpha_cutoff),
          .centre = (bounds.min + bounds.max) / 2.0F};
}

Model make_model(const MeshSource& source, const std::vector<Surface>& surfaces, const Paint& paint,
                 MeshResources& resources) {
  Model model{resources.make_vertex_array_of(*source.geometry), {}};
  for (const Surface& surface : surfaces) model.parts.push_back(make_part(*source.geometry, surface, paint, resources));
  for (const Vertex& vertex : source.geometry->vertices)
    model.extent = glm::max(model.extent, glm::abs(vertex.position));
  return model;
}

bool fades(const Emitter& emitter) {
  const auto is_faint = [](const CurveKey<Color>& key) { return key.value.a < 1; };
  return std::min(emitter.color.min.a, emitter.color.max.a) < 1 ||
         std::ranges::any_of(emitter.color_over_life, is_faint) ||
         std::ranges::any_of(emitter.color_by_speed, is_faint);
}

}  // namespace

Model model_of_mesh(const Scene& scene, size_t mesh, const FrameLayout& layout, MeshResources& resources,
                    const Notify& notify) {
  const Mesh& keys = scene.meshes[mesh];
  Paint paint{"mesh.glsl",
              {},
              {.tint = to_linear(keys.color),
               .mapping = {keys.tiling, keys.offset},
               .color_add = to_linear(keys.color_add),
               .intensity = keys.intensity},
              keys.flipbook,
              false};
  if (keys.deforms()) paint.macros.emplace_back("DEFORMED");
  const auto place = std::ranges::find(layout.meshes, mesh, &DeformedMesh::mesh);
  if (keys.deforms() && place->marked) paint.macros.emplace_back("MARKED");
  return make_model(keys.source, surfaces_of_mesh(scene, mesh, notify), paint, resources);
}

void attach_deformed_vertices(const Model& model, const DeformedMesh& place, GLuint frames) {
  for (int plane = 0; plane < place.planes(); ++plane) {
    const size_t first_byte = place.first_byte + plane * place.plane_floats * sizeof(float);
    attach_floats(model.vertex_array, 4 + plane, 1, frames, first_byte, sizeof(float));
  }
}

Model model_of_emitter(const Scene& scene, size_t emitter, MeshResources& resources, const Notify& notify) {
  const Emitter& keys = scene.emitters[emitter];
  const Paint paint{"mesh_particle.glsl",
                    {},
                    {.tint = peak_color(keys),
                     .color_add = to_linear(keys.color_add),
                     .intensity = keys.intensity,
                     .frames_played = keys.flipbook.value_or(Flipbook{}).length(),
                     .stretch = keys.stretch,
                     .aligned = keys.align != Align::camera ? 1 : 0},
                    keys.flipbook,
                    fades(keys)};
  return make_model(keys.mesh.value(), surfaces_of_emitter(scene, emitter, notify), paint, resources);
}

}  // namespace spindrift::viewer

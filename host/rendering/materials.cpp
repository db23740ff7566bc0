#include "host/rendering/materials.h"

#include <glm/gtx/component_wise.hpp>

#include "spindrift/animation.h"
#include "spindrift/color.h"

namespace spindrift {
namespace {

using kernels::four;

static_assert(kernels::DrawRecord::kFrames >= Flipbook::kMaxCells);

int traits_of(const Emitter& emitter, const Sheet& sheet) {
  if (emitter.mesh) return 0;
  const bool is_opaque = emitter.blend == Blend::opaque;
  const bool is_lit = emitter.lit.value_or(is_opaque && !emitter.image);
  const bool blends_frames = sheet.columns * sheet.rows > 1 && emitter.flipbook->blend;
  return (blends_frames ? kernels::kTwoFrames : 0) | (blends_frames && !sheet.motion.empty() ? kernels::kMotion : 0) |
         (is_opaque ? kernels::kCutOut : 0) | (is_lit ? kernels::kLit : 0) |
         (is_lit && is_opaque ? kernels::kSphere : 0) | (emitter.align != Align::camera ? kernels::kLeans : 0) |
         (vec3(to_linear(emitter.color_add)) != vec3(0) ? kernels::kGlows : 0) | kernels::kTwoLevels;
}

float brightest_texel(const Sheet& sheet) {
  float most = 1;
  for (const glm::vec4& texel : sheet.levels.front().pixels) most = std::max(most, glm::compMax(texel));
  return most;
}

float largest_size(const Emitter& emitter) {
  float scale = emitter.size_over_life.empty() ? 1 : 0;
  for (const auto& key : emitter.size_over_life) scale = std::max(scale, key.value);
  return emitter.size.max * scale;
}

PackedSheets pack(const Scene& scene) {
  PackedSheets packed{load_sprite_sheets(scene), {}, {}};
  packed.atlas = pack_sheets(packed.sheets);
  for (Sheet& sheet : packed.sheets) {
    packed.brightest_texels.push_back(brightest_texel(sheet));
    for (std::vector<Image>* levels : {&sheet.levels, &sheet.motion}) {
      if (!levels->empty()) levels->erase(levels->begin(), levels->end() - 1);
    }
  }
  return packed;
}

std::shared_ptr<const PackedSheets> packed_once(const Scene& scene, const FileCache& cache) {
  std::string recipes;
  FileCache::Files files;
  for (const Emitter& emitter : scene.emitters) {
    const SheetRecipe recipe = sheet_recipe_of(emitter);
    recipes += recipe.identity();
    files.insert(files.end(), {recipe.image, recipe.book.motion_vectors});
  }
  return cache.get(recipes, files, [&] { return pack(scene); });
}

}  // namespace

Materials::Materials(const Scene& scene, const FileCache& cache)
    : packed(packed_once(scene, cache)), atlas(packed->atlas) {
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    const Emitter& emitter = scene.emitters[index];
    const size_t place = packed->of_emitter[index];
    const Sheet& sheet = packed->sheets[place];
    const glm::vec4 peak = peak_color(emitter) * glm::vec4(vec3(emitter.intensity), 1);
    const vec3 color_add = vec3(to_linear(emitter.color_add)) * emitter.intensity;
    const int own_traits = traits_of(emitter, sheet);
    const float sharpness = 1 / std::max(emitter.soft, kernels::kTiny);
    materials.push_back({four(vec3(peak), peak.a), four(color_add, 0),
                         std::bit_cast<kernels::Sheet>(atlas.entries[place]),
                         emitter.flipbook.value_or(Flipbook{}).length(), own_traits,
                         emitter.blend == Blend::additive ? 0.0F : 1.0F, sharpness});

    const bool is_lit = (own_traits & kernels::kLit) != 0;
    const float own_brightest = glm::compMax(vec3(peak) * packed->brightest_texels[place] + color_add);
    const bool may_be_dots = sheet.columns * sheet.rows == 1 && !is_lit && !emitter.mesh;
    const glm::vec4 mean = may_be_dots ? sheet.levels.back().pixels[0] : glm::vec4(-1);
    setups.push_back({.align = static_cast<kernels::SpriteSetup::Align>(emitter.align),
                      .meets_meshes = scene.draws_meshes(),
                      .aspect = sheet.aspect,
                      .stretch = emitter.stretch,
                      .brightest = is_lit ? kernels::kInfinity : own_brightest * peak.a,
                      .mean = mean,
                      .color_add = color_add * mean.a,
                      .peak_color = peak,
                      .intensity = emitter.intensity,
                      .sharpness = sharpness});

    traits |= own_traits;
    brightest = std::max(brightest, own_brightest);
    if ((own_traits & kernels::kSphere) != 0) largest_radius = std::max(largest_radius, largest_size(emitter) / 2);
  }
  for (const Background& layer : scene.backgrounds) brightest = std::max(brightest, layer.intensity);
  for (const Mesh& mesh : scene.meshes) brightest = std::max(brightest, mesh.intensity);
}

kernels::Camera camera_of(const View& view, glm::ivec2 size) {
  const glm::mat3 axes = glm::transpose(glm::mat3(view.world_to_eye()));
  const glm::mat4 projection = view.projection(static_cast<float>(size.x) / static_cast<float>(size.y));
  const bool is_flat = view.ortho_height > 0;
  return {.origin = view.origin(),
          .right = axes[0],
          .up = axes[1],
          .forward = -axes[2],
          .focal = projection[1][1] * static_cast<float>(size.y) / 2,
          .perspective = is_flat ? 0.0F : 1.0F,
          .nearest = view.nearest(),
          .size = size};
}

kernels::Lighting lighting_of(const Light& light, double time, const kernels::Camera& camera) {
  const glm::dvec3 direction = value_at(light.direction, time);
  const vec3 unit = direction / std::max(glm::length(direction), 1e-300);
  const vec3 seen = unit * glm::mat3(camera.right, camera.up, -camera.forward);
  // Lambert's law over the disc of a sphere, by the angle between the light and the eye.
  const float phase = std::acos(std::clamp(seen.z, -1.0F, 1.0F));
  const float mean = (std::sin(phase) + (kernels::kTau / 2 - phase) * seen.z) * 4 / (3 * kernels::kTau);
  return {four(seen, mean),
          four(vec3(to_linear(light.color)) * value_at(light.intensity, time), 0),
          four(vec3(to_linear(light.ambient_color)) * light.ambient, 1),
          vec2(1 - camera.perspective, camera.perspective) / camera.focal,
          {}};
}

}  // namespace spindrift

#include "viewer/backgrounds.h"

#include "spindrift/color.h"
#include "spindrift/surfaces.h"
#include "viewer/textures.h"

namespace spindrift::viewer {
namespace {

/// Along an axis where the image just fills the picture, the ground must not bleed into the top of the sky.
Wrap wrap_along(const Background& layer, int axis) {
  return layer.scroll[axis] == 0 && layer.offset[axis] == 0 && layer.tiling[axis] == 1 ? Wrap::clamp : Wrap::repeat;
}

}  // namespace

Backgrounds::Backgrounds(const Scene& scene, const FileCache& cache) : no_vertices_(make_vertex_array()) {
  for (size_t index = 0; index < scene.backgrounds.size(); ++index) {
    const Background& layer = scene.backgrounds[index];
    layers_.push_back(
        {layer, cache.get("background", {layer.image}, [&] { return upload_image(load_background(scene, index)); }),
         make_sampler({wrap_along(layer, 0), wrap_along(layer, 1)})});
  }
  if (!layers_.empty()) program_ = make_program({"camera.glsl", "whole_picture.glsl", "background.glsl"});
}

void Backgrounds::draw(double time) const {
  glUseProgram(program_);
  glBindVertexArray(no_vertices_);
  for (const auto& [layer, texture, sampler] : layers_) {
    const vec2 shift = glm::fract(glm::dvec2(layer.offset) + glm::fract(layer.scroll * time));
    const glm::vec4 color = to_linear(layer.color);
    const vec3 light = vec3(color) * color.a * layer.intensity;
    glUniform4f(0, layer.tiling.x, layer.tiling.y, shift.x, shift.y);
    glUniform4f(1, light.r, light.g, light.b, color.a);
    glBindTextureUnit(1, *texture);
    glBindSampler(1, sampler);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
}

}  // namespace spindrift::viewer

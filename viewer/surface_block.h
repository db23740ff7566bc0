#pragma once

#include "viewer/atlas.h"

namespace spindrift::viewer {

/// As in shaders/surface.glsl.
struct SurfaceBlock {
  glm::mat4 to_world{1};
  glm::vec4 tint{1};
  glm::vec4 mapping{1, 1, 0, 0};
  glm::vec3 color_add{0};
  float intensity = 1;
  glm::vec3 to_light{0};
  float alpha_cutoff = -1;
  glm::vec3 light_color{0};
  float covering = 1;
  glm::vec3 ambient{1};
  float frame_blend = 0;
  glm::vec3 snow_direction{0};
  float snow_level = 0;
  glm::vec3 snow_color{0};
  float snow_wetness = 0;
  Atlas::Entry sheet{0, 0, 1, 0};
  glm::ivec2 frames{0};
  int frames_played = 1;
  int repeats = 0;
  glm::vec2 kept_alphas{0};
  float stretch = 0;
  int aligned = 0;
};

}  // namespace spindrift::viewer

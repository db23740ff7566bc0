// Converts the sRGB of scenes and files to the linear light that is used for blending.
#pragma once

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include <cmath>

#include "spindrift/emitter.h"

namespace spindrift {

inline float to_linear(float srgb) {
  return static_cast<float>(srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4));
}

inline glm::vec4 to_linear(const Color& color) {
  return {to_linear(color.r), to_linear(color.g), to_linear(color.b), color.a};
}

/// The most that each channel of an emitter's colour can be, in linear light. A draw record holds shares of
/// it, so that a plain colour is exact and the faintest smoke still has all 256 levels to fade through.
inline glm::vec4 peak_color(const Emitter& emitter) {
  glm::vec4 peak = glm::max(to_linear(emitter.color.min), to_linear(emitter.color.max));
  for (const Curve<Color>* curve : {&emitter.color_over_life, &emitter.color_by_speed}) {
    glm::vec4 most(curve->empty() ? 1 : 0);
    for (const auto& key : *curve) most = glm::max(most, to_linear(key.value));
    peak *= most;
  }
  return glm::max(peak, 1e-20F);
}

}  // namespace spindrift

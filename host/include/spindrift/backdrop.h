// What surrounds a scene: the light on its meshes, and the layers behind everything.
#pragma once

#include "spindrift/values.h"

namespace spindrift {

struct Light {
  Animated<vec3> direction = vec3(1, 2, 1);
  Color color;
  Animated<float> intensity = 1;
  float ambient = 0.15F;
  Color ambient_color;

  void declare(auto& key) {
    key("direction", direction, "Towards the light.", kDirection);
    key("color", color, "Of the light.");
    key("intensity", intensity, "At 1, a surface that faces the light shows its own colour.", Limits{0, 1e9});
    key("ambient", ambient, "The intensity of the light that falls on every side.", Limits{0, 1e9});
    key("ambient_color", ambient_color, "Of that light.");
  }
};

struct Background {
  std::string name;
  std::optional<std::filesystem::path> image;
  glm::dvec2 scroll{0};
  vec2 tiling{1};
  vec2 offset{0};
  Color color;
  float intensity = 1;

  void declare(auto& key) {
    key("name", name, "For `--set`.");
    key("image", image, "Stretched to the picture, and repeating. Plain white, if not set.");
    key("scroll", scroll, "Image widths and heights a second. A positive one moves the picture left, or down.",
        Limits{-1e6, 1e6});
    key("tiling", tiling, "How many times the image fits across and up the picture.", Limits{-1e6, 1e6});
    key("offset", offset, "In image widths and heights.", Limits{-1e6, 1e6});
    key("color", color, "Tints the layer.");
    key("intensity", intensity, "Scales the light, past 1 if need be.", Limits{0, 1e9});
  }
};

}  // namespace spindrift

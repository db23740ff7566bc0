// A scene's looks, as the drawing kernels take them.
#pragma once

#include "kernels/drawing/lens.h"
#include "spindrift/sheet.h"
#include "spindrift/view.h"

namespace spindrift {

struct Materials {
  explicit Materials(const Scene& scene);

  SheetAtlas atlas;
  std::vector<kernels::Material> materials;  // one of each for each emitter
  std::vector<kernels::Posture> postures;
  int traits = 0;
  float brightest = 1;       // about the most light that any one thing gives, under a light of 1
  float largest_radius = 0;  // of a sphere
};

kernels::Lens lens_of(const View& view, glm::ivec2 size);
kernels::Lighting lighting_of(const Light& light, double time, const kernels::Lens& lens);

}  // namespace spindrift

// A scene's looks, as the drawing kernels take them.
#pragma once

#include "kernels/rendering/camera.h"
#include "spindrift/file_cache.h"
#include "spindrift/sheet.h"
#include "spindrift/view.h"

namespace spindrift {

/// A scene's sprite sheets, once they are packed. Each of `sheets` keeps only its coarsest level.
struct PackedSheets : SpriteSheets {
  SheetAtlas atlas;
  std::vector<float> brightest_texels;
};

struct Materials {
  Materials(const Scene& scene, const FileCache& cache);

  std::shared_ptr<const PackedSheets> packed;
  const SheetAtlas& atlas;
  std::vector<kernels::Material> materials;  // one of each for each emitter
  std::vector<kernels::SpriteSetup> setups;
  int traits = 0;
  float brightest = 1;       // about the most light that any one thing gives, under a light of 1
  float largest_radius = 0;  // of a sphere
};

kernels::Camera camera_of(const View& view, glm::ivec2 size);
kernels::Lighting lighting_of(const Light& light, double time, const kernels::Camera& camera);

}  // namespace spindrift

#pragma once

#include "spindrift/file_cache.h"
#include "spindrift/scene.h"
#include "viewer/gl.h"

namespace spindrift::viewer {

/// Lays a scene's scrolling layers over the whole picture, from far to near.
class Backgrounds {
 public:
  Backgrounds(const Scene& scene, const FileCache& cache);

  void draw(double time) const;

 private:
  struct Layer {
    Background keys;
    std::shared_ptr<const GlObject> texture;
    GlObject sampler;
  };

  std::vector<Layer> layers_;
  GlObject program_;
  GlObject no_vertices_;
};

}  // namespace spindrift::viewer

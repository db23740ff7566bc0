#pragma once

#include "viewer/gl.h"

namespace spindrift::viewer {

/// Where meshes are drawn, with depth and four samples a pixel. Sprites smooth their own edges, so they are
/// spared that cost and drawn on the picture itself.
class MeshCanvas {
 public:
  MeshCanvas();

  /// Makes this the target of drawing, and clears it. View::projection says which way depth runs.
  void begin(glm::ivec2 size, bool has_perspective);
  /// Lays what was drawn over `picture`, which becomes the target, and binds the depths for shaders/distances.glsl.
  void finish(GLuint picture) const;

 private:
  glm::ivec2 size_{0};
  GlObject program_;
  GlObject no_vertices_;
  GlObject light_;
  GlObject depths_;
  GlObject framebuffer_;
};

}  // namespace spindrift::viewer

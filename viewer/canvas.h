#pragma once

#include "spindrift/painter.h"
#include "viewer/shared_buffer.h"

namespace spindrift::viewer {

/// What OpenGL draws of a picture, as premultiplied linear light. It is in full floats, since halves stop
/// adding up once a pixel holds a thousand faint sprites.
class Canvas {
 public:
  Canvas(Simulation& simulation, bool try_interop, bool has_depth);

  /// Makes this the target of drawing, at a size of at least 1 by 1.
  void begin(glm::ivec2 size, glm::vec4 clear_color);
  GLuint framebuffer() const { return framebuffer_; }
  /// Takes the depths that a MeshCanvas left bound, and binds them as distances for shaders/sprite.glsl.
  void measure_meshes();

  /// Calls `use` with what OpenGL has drawn, as an underlay for the Painter.
  void lend(bool with_distances, const std::function<void(const Underlay&)>& use);

 private:
  bool has_depth_;
  glm::ivec2 size_{0};
  GlObject light_;
  GlObject depth_;
  GlObject framebuffer_;
  GlObject distances_;
  GlObject distances_framebuffer_;
  GlObject measure_;
  GlObject no_vertices_;
  SharedBuffer planes_;
};

}  // namespace spindrift::viewer

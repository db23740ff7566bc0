#pragma once

#include "spindrift/image.h"
#include "viewer/gl.h"

namespace spindrift::viewer {

/// The picture while it is drawn, as premultiplied linear light. It is in full floats, since halves stop
/// adding up once a pixel holds a thousand faint sprites.
class Canvas {
 public:
  Canvas();

  /// Makes this the target of drawing, at a size of at least 1 by 1.
  void begin(glm::ivec2 size, glm::vec4 clear_color);

  GLuint framebuffer() const { return framebuffer_; }
  void show_in_window() const;
  Picture picture() const;
  Image image() const;

 private:
  void present(GLuint framebuffer, bool for_file) const;

  glm::ivec2 size_{0};
  GlObject program_;
  GlObject no_vertices_;
  GlObject light_;
  GlObject framebuffer_;
};

}  // namespace spindrift::viewer

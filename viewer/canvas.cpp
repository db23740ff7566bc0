#include "viewer/canvas.h"

namespace spindrift::viewer {

Canvas::Canvas() : program_(make_program({"whole_picture.glsl", "present.glsl"})), no_vertices_(make_vertex_array()) {}

void Canvas::begin(glm::ivec2 size, glm::vec4 clear_color) {
  if (size != size_) {
    light_ = make_texture(GL_TEXTURE_2D, GL_RGBA32F, size);
    framebuffer_ = make_framebuffer(light_);
    size_ = size;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, size.x, size.y);
  glClearNamedFramebufferfv(framebuffer_, GL_COLOR, 0, &clear_color[0]);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void Canvas::present(GLuint framebuffer, bool for_file) const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glDisable(GL_BLEND);
  glUseProgram(program_);
  glUniform1i(0, for_file ? 1 : 0);
  glBindTextureUnit(0, light_);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Canvas::show_in_window() const { present(0, false); }

Image Canvas::image() const {
  Image image{size_.x, size_.y, std::vector<glm::vec4>(static_cast<size_t>(size_.x) * size_.y)};
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  for (int y = 0; y < size_.y; ++y) glReadPixels(0, size_.y - 1 - y, size_.x, 1, GL_RGBA, GL_FLOAT, &image.at(0, y));
  return image;
}

Picture Canvas::picture() const {
  const GlObject levels = make_texture(GL_TEXTURE_2D, GL_RGBA8, size_);
  const GlObject framebuffer = make_framebuffer(levels);
  present(framebuffer, true);
  Picture picture{size_.x, size_.y, std::vector<Picture::Pixel>(static_cast<size_t>(size_.x) * size_.y)};
  glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
  check_gl("read the picture back");
  return picture;
}

}  // namespace spindrift::viewer

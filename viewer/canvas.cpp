#include "viewer/canvas.h"

namespace spindrift::viewer {

Canvas::Canvas(Simulation& simulation, bool try_interop, bool has_depth)
    : has_depth_(has_depth), no_vertices_(make_vertex_array()), planes_(simulation, try_interop, GL_MAP_READ_BIT) {}

void Canvas::begin(glm::ivec2 size, glm::vec4 clear_color) {
  if (size != size_) {
    light_ = make_texture(GL_TEXTURE_2D, GL_RGBA32F, size);
    framebuffer_ = make_framebuffer(light_);
    if (has_depth_) depth_ = make_texture(GL_TEXTURE_2D, GL_DEPTH_COMPONENT32F, size);
    glNamedFramebufferTexture(framebuffer_, GL_DEPTH_ATTACHMENT, depth_, 0);
    distances_ = {};
    size_ = size;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, size.x, size.y);
  glClearNamedFramebufferfv(framebuffer_, GL_COLOR, 0, &clear_color[0]);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void Canvas::measure_meshes() {
  if (measure_ == 0) measure_ = make_program({"camera.glsl", "whole_picture.glsl", "distances.glsl"});
  if (distances_ == 0) {
    distances_ = make_texture(GL_TEXTURE_2D, GL_RGBA32F, size_);
    distances_framebuffer_ = make_framebuffer(distances_);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, distances_framebuffer_);
  glDisable(GL_BLEND);
  glUseProgram(measure_);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glEnable(GL_BLEND);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glBindTextureUnit(4, distances_);
}

void Canvas::lend(bool with_distances, const std::function<void(const Underlay&)>& use) {
  const size_t pixels = static_cast<size_t>(size_.x) * size_.y;
  planes_.reserve((with_distances ? 2 : 1) * pixels * sizeof(glm::vec4));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, planes_.buffer());
  const auto read = [&](GLuint framebuffer, size_t first_pixel) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_FLOAT, reinterpret_cast<void*>(first_pixel * sizeof(glm::vec4)));
  };
  read(framebuffer_, 0);
  if (with_distances) read(distances_framebuffer_, pixels);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  check_gl("draw the scene");
  planes_.lend([&](std::span<std::byte> memory) {
    const auto* light = reinterpret_cast<const glm::vec4*>(memory.data());
    use({light, with_distances ? light + pixels : nullptr, !planes_.is_shared()});
  });
}

}  // namespace spindrift::viewer

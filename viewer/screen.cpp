#include "viewer/screen.h"

namespace spindrift::viewer {

Screen::Screen(Simulation& simulation, bool try_interop)
    : pixels_(simulation, try_interop, GL_MAP_WRITE_BIT),
      texture_(name_texture(GL_TEXTURE_BUFFER)),
      program_(make_program({"whole_picture.glsl", "present.glsl"})),
      no_vertices_(make_vertex_array()) {}

void Screen::show(std::span<const std::byte> pixels, glm::ivec2 size) {
  pixels_.copy_in(pixels);
  glTextureBuffer(texture_, GL_RGBA8, pixels_.buffer());
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, size.x, size.y);
  glDisable(GL_BLEND);
  glUseProgram(program_);
  glUniform1i(0, size.x);
  glBindTextureUnit(0, texture_);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace spindrift::viewer

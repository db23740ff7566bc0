#include "viewer/mesh_canvas.h"

namespace spindrift::viewer {

MeshCanvas::MeshCanvas()
    : program_(make_program({"whole_picture.glsl", "resolve.glsl"})), no_vertices_(make_vertex_array()) {}

void MeshCanvas::begin(glm::ivec2 size, bool has_perspective) {
  if (size != size_) {
    constexpr int kSamples = 4;
    light_ = make_texture(GL_TEXTURE_2D_MULTISAMPLE, GL_RGBA16F, size, kSamples);
    depths_ = make_texture(GL_TEXTURE_2D_MULTISAMPLE, GL_DEPTH_COMPONENT32F, size, kSamples);
    framebuffer_ = make_framebuffer(light_);
    glNamedFramebufferTexture(framebuffer_, GL_DEPTH_ATTACHMENT, depths_, 0);
    size_ = size;
  }
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glDepthMask(GL_TRUE);
  glClearColor(0, 0, 0, 0);
  glClearDepth(has_perspective ? 0 : 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDepthFunc(has_perspective ? GL_GEQUAL : GL_LEQUAL);
  glEnable(GL_DEPTH_TEST);
}

void MeshCanvas::finish(GLuint picture) const {
  glDisable(GL_DEPTH_TEST);
  glBindFramebuffer(GL_FRAMEBUFFER, picture);
  glUseProgram(program_);
  glBindVertexArray(no_vertices_);
  glBindSampler(1, 0);
  glBindTextureUnit(1, light_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindTextureUnit(3, depths_);
}

}  // namespace spindrift::viewer

// Owners for OpenGL's objects. A context must be current for as long as any of them lives.
#pragma once

#include <glad/gl.h>

#include <glm/glm.hpp>

#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace spindrift::viewer {

class GlObject {
 public:
  GlObject() = default;
  GlObject(GLuint name, void (*destroy)(GLuint)) : name_(name), destroy_(destroy) {}
  GlObject(GlObject&& other) noexcept { *this = std::move(other); }
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~GlObject() {
    if (name_ != 0) destroy_(name_);
  }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
  void (*destroy_)(GLuint) = nullptr;
};

/// `contents` may be null.
GlObject make_buffer(size_t bytes, const void* contents, GLbitfield flags = 0);
template <class T>
GlObject make_buffer(std::span<const T> values) {
  return make_buffer(values.size_bytes(), values.data());
}
/// It has no storage yet.
GlObject name_texture(GLenum target);
/// For a multisampled target, `levels` is the samples in a pixel.
GlObject make_texture(GLenum target, GLenum format, glm::ivec2 size, int levels = 1);
GlObject make_framebuffer(GLuint color_texture);
GlObject make_vertex_array();

/// Joins files of viewer/shaders, in order, and compiles them once with VERTEX defined and once with FRAGMENT.
/// They may #include each other, and those of kernels/rendering.
GlObject make_program(std::initializer_list<std::string_view> files, const std::vector<std::string_view>& macros = {});
GlObject make_compute_program(std::string_view file);

/// Throws if OpenGL has reported an error since the last call.
void check_gl(std::string_view action);
bool has_gl_context();
std::string gl_renderer();
int64_t gl_limit(GLenum name);

}  // namespace spindrift::viewer

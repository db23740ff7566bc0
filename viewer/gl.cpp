#include "viewer/gl.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <stdexcept>

#include "spindrift/error.h"

namespace spindrift::viewer {
namespace {

std::string shader_source(std::string_view file) {
  static const std::map<std::string_view, std::string_view> sources{
#include "shaders.inc"
  };
  std::string source(sources.at(file));
  constexpr std::string_view kInclude = "#include \"";
  for (size_t start = source.find(kInclude); start != std::string::npos; start = source.find(kInclude)) {
    const size_t name = start + kInclude.size();
    const size_t end = source.find('"', name);
    source.replace(start, end + 1 - start, shader_source(source.substr(name, end - name)));
  }
  return source;
}

GlObject link(std::initializer_list<std::pair<GLenum, const char*>> stages,
              std::initializer_list<std::string_view> files, const std::vector<std::string_view>& macros) {
  GlObject program(glCreateProgram(), [](GLuint owned) { glDeleteProgram(owned); });
  std::array<char, 4096> log{};
  GLint succeeded = 0;
  const auto fail = [&] {
    return std::runtime_error(fmt::format("{} did not compile: {}", fmt::join(files, " + "), log.data()));
  };
  for (const auto& [stage, macro] : stages) {
    std::string source = fmt::format("#version 450\n#define {}\n", macro);
    for (const std::string_view name : macros) source += fmt::format("#define {}\n", name);
    for (const std::string_view file : files) source += fmt::format("#line 1\n{}", shader_source(file));
    const GlObject shader(glCreateShader(stage), [](GLuint owned) { glDeleteShader(owned); });
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    if (succeeded == 0) throw fail();
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (succeeded == 0) throw fail();
  return program;
}

}  // namespace

GlObject make_buffer(size_t bytes, const void* contents, GLbitfield flags) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  GlObject buffer(name, [](GLuint owned) { glDeleteBuffers(1, &owned); });
  // OpenGL has no empty buffers.
  glNamedBufferStorage(name, static_cast<GLsizeiptr>(std::max<size_t>(bytes, 4)), bytes > 0 ? contents : nullptr,
                       flags);
  check_gl(fmt::format("allocate a buffer of {} MB", bytes / 1000000));
  return buffer;
}

GlObject name_texture(GLenum target) {
  GLuint name = 0;
  glCreateTextures(target, 1, &name);
  return {name, [](GLuint owned) { glDeleteTextures(1, &owned); }};
}

GlObject make_texture(GLenum target, GLenum format, glm::ivec2 size, int levels) {
  GlObject texture = name_texture(target);
  if (target == GL_TEXTURE_2D_MULTISAMPLE) {
    glTextureStorage2DMultisample(texture, levels, format, size.x, size.y, GL_TRUE);
  } else {
    glTextureStorage2D(texture, levels, format, size.x, size.y);
  }
  check_gl(fmt::format("allocate an image of {} by {}", size.x, size.y));
  return texture;
}

GlObject make_framebuffer(GLuint color_texture) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, color_texture, 0);
  return {name, [](GLuint owned) { glDeleteFramebuffers(1, &owned); }};
}

GlObject make_vertex_array() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint owned) { glDeleteVertexArrays(1, &owned); }};
}

GlObject make_program(std::initializer_list<std::string_view> files, const std::vector<std::string_view>& macros) {
  return link({{GL_VERTEX_SHADER, "VERTEX"}, {GL_FRAGMENT_SHADER, "FRAGMENT"}}, files, macros);
}

GlObject make_compute_program(std::string_view file) { return link({{GL_COMPUTE_SHADER, "COMPUTE"}}, {file}, {}); }

void check_gl(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw InputError(fmt::format("{} has too little memory to {}", gl_renderer(), action));
  if (error != GL_NO_ERROR) throw std::runtime_error(fmt::format("OpenGL could not {}: error {:#x}", action, error));
}

bool has_gl_context() { return glGetString != nullptr && glGetString(GL_RENDERER) != nullptr; }

std::string gl_renderer() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

int64_t gl_limit(GLenum name) {
  GLint64 limit = 0;
  glGetInteger64v(name, &limit);
  return limit;
}

}  // namespace spindrift::viewer

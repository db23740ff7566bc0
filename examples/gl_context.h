// What an engine would have already: an OpenGL context, something to draw into, and a way to build shaders.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <array>
#include <stdexcept>

/// Needs no screen. It all lasts until the program ends.
inline void open_gl(int pixels_across) {
  const auto list_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint devices = 0;
  if (list_devices != nullptr) list_devices(1, &device, &devices);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  constexpr std::array<EGLint, 5> kVersion{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, kVersion.data());
  if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE || context == EGL_NO_CONTEXT)
    throw std::runtime_error("EGL offers no OpenGL 4.5");

  GLuint picture = 0;
  glCreateRenderbuffers(1, &picture);
  glNamedRenderbufferStorage(picture, GL_RGBA8, pixels_across, pixels_across);
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, picture);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, pixels_across, pixels_across);
  GLuint no_attributes = 0;
  glCreateVertexArrays(1, &no_attributes);
  glBindVertexArray(no_attributes);
}

inline void use_shaders(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] : {std::pair(GL_VERTEX_SHADER, vertex), std::pair(GL_FRAGMENT_SHADER, fragment)}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL refused the shaders");
}

#pragma once

#include <memory>

#include "viewer/renderer.h"

struct GLFWwindow;

namespace spindrift::viewer {

/// A GLFW window, whose OpenGL 4.5 context is current for as long as it lives.
class Window {
 public:
  /// Throws with the cause if there is no display.
  Window(std::string title, glm::ivec2 size);

  /// Plays from `time` until the window is closed, or `keep_going` says no. Returns the pictures shown.
  int64_t play(Renderer& renderer, double time, const std::function<bool()>& keep_going);

 private:
  struct Glfw {
    Glfw();
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw();
  };

  void press(int key);
  void follow_mouse(glm::dvec2 cursor);
  void show_rate(double now);

  Glfw glfw_;
  std::string title_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  Orbit orbit_;
  View shown_;
  glm::dvec2 cursor_{0};
  double time_ = 0;
  bool paused_ = false;
  double counted_since_ = 0;
  int pictures_counted_ = 0;
};

}  // namespace spindrift::viewer

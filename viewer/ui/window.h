#pragma once

#include <filesystem>
#include <memory>

#include "spindrift/image.h"
#include "spindrift/values.h"

struct GLFWwindow;

namespace spindrift::viewer {

/// What the user did between two frames. It is gathered from events, so that a slow frame loses nothing, and mouse
/// movement before a click does not count as a drag.
struct Input {
  struct Press {
    int key;     // GLFW's, by its place on the keyboard
    int symbol;  // the same, but a letter is the one that the layout gives
    bool shift;
    bool control;
  };

  std::vector<Press> presses;
  vec2 left_drag{0};  // in heights of the window, with Y down
  vec2 other_drag{0};
  float scroll = 0;
  std::optional<std::filesystem::path> dropped;
  bool any = false;
};

/// A GLFW window, whose OpenGL 4.5 context is current for as long as it lives.
class Window {
 public:
  /// The size is scaled on a dense screen. Throws with the cause if there is no display.
  explicit Window(glm::ivec2 size);

  GLFWwindow* handle() const { return window_.get(); }
  /// 0 by 0 while it is minimised.
  glm::ivec2 pixels() const;
  /// Pixels for each point of a usual screen.
  float density() const;
  void set_title(const std::string& title);
  bool is_closed() const;
  void close();

  /// Returns the input since the last call, after waiting up to `patience` seconds for some.
  Input take_input(double patience);
  /// What has been drawn since the last `present`.
  Picture picture() const;
  void present();

 private:
  struct Glfw {
    Glfw();
    Glfw(const Glfw&) = delete;
    Glfw& operator=(const Glfw&) = delete;
    ~Glfw();
  };

  /// For GLFW's callbacks: finds the Window, and notes that there was input.
  static Window& note_input(GLFWwindow* window);
  void follow_mouse(glm::dvec2 cursor);

  Glfw glfw_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string title_;
  Input input_;
  glm::dvec2 cursor_{0};
};

}  // namespace spindrift::viewer

#include "viewer/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spindrift::viewer {
namespace {

/// After a stall the scene runs late. Catching up in full could only stall it again.
constexpr double kLongestFrame = 0.25;

[[noreturn]] void fail() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw std::runtime_error(
      fmt::format("cannot open a window: {}; `render` needs no display", cause != nullptr ? cause : "GLFW failed"));
}

GLFWwindow* open_window(const std::string& title, glm::ivec2 size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(size.x, size.y, title.c_str(), nullptr, nullptr);
  if (window == nullptr) fail();
  return window;
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Window::Glfw::Glfw() {
  if (glfwInit() == GLFW_FALSE) fail();
}
Window::Glfw::~Glfw() { glfwTerminate(); }

Window::Window(std::string title, glm::ivec2 size)
    : title_(std::move(title)), window_(open_window(title_, size), &glfwDestroyWindow) {
  glfwMakeContextCurrent(window_.get());
  gladLoadGL(glfwGetProcAddress);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_.get(), this);
  glfwSetKeyCallback(window_.get(), [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
    if (action == GLFW_PRESS) owner_of(window).press(key);
  });
  // By event and not once a frame, or in a slow frame the way to a click would count as a drag.
  glfwSetCursorPosCallback(window_.get(),
                           [](GLFWwindow* window, double x, double y) { owner_of(window).follow_mouse({x, y}); });
  glfwSetScrollCallback(window_.get(), [](GLFWwindow* window, double /*sideways*/, double notches) {
    float& zoom = owner_of(window).orbit_.zoom;
    zoom = std::clamp(zoom * std::pow(0.9F, static_cast<float>(notches)), 1e-4F, 1e4F);
  });
}

void Window::press(int key) {
  if (key == GLFW_KEY_ESCAPE || key == GLFW_KEY_Q) glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
  if (key == GLFW_KEY_SPACE) paused_ = !paused_;
  if (key == GLFW_KEY_R) time_ = 0;
  if (key == GLFW_KEY_HOME) orbit_ = {};
}

void Window::follow_mouse(glm::dvec2 cursor) {
  const glm::dvec2 before = std::exchange(cursor_, cursor);
  int height = 0;
  glfwGetWindowSize(window_.get(), nullptr, &height);
  const vec2 drag = (cursor_ - before) / std::max<double>(height, 1);
  const auto held = [this](int button) { return glfwGetMouseButton(window_.get(), button) == GLFW_PRESS; };
  if (held(GLFW_MOUSE_BUTTON_LEFT)) orbit_.rotate(shown_, drag);
  if (held(GLFW_MOUSE_BUTTON_RIGHT) || held(GLFW_MOUSE_BUTTON_MIDDLE)) orbit_.pan(shown_, drag);
}

void Window::show_rate(double now) {
  ++pictures_counted_;
  if (now - counted_since_ < 0.5) return;
  const double rate = std::exchange(pictures_counted_, 0) / (now - std::exchange(counted_since_, now));
  glfwSetWindowTitle(
      window_.get(),
      fmt::format("{} | {:.1f} s{} | {:.0f} fps", title_, time_, paused_ ? ", paused" : "", rate).c_str());
}

int64_t Window::play(Renderer& renderer, double time, const std::function<bool()>& keep_going) {
  time_ = time;
  int64_t pictures = 0;
  glfwGetCursorPos(window_.get(), &cursor_.x, &cursor_.y);
  for (double before = glfwGetTime(); glfwWindowShouldClose(window_.get()) == GLFW_FALSE && keep_going();) {
    glm::ivec2 size;
    glfwGetFramebufferSize(window_.get(), &size.x, &size.y);
    if (size.x == 0 || size.y == 0) {
      glfwWaitEventsTimeout(kLongestFrame);
      continue;
    }
    renderer.draw(time_, size, orbit_);
    renderer.show_in_window();
    glfwSwapBuffers(window_.get());
    ++pictures;

    const double now = glfwGetTime();
    if (!paused_) time_ += std::min(now - before, kLongestFrame);
    before = now;
    shown_ = renderer.view();
    glfwPollEvents();
    show_rate(now);
  }
  return pictures;
}

}  // namespace spindrift::viewer

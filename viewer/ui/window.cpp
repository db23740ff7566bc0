#include "viewer/ui/window.h"
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace spindrift::viewer {
namespace {

[[noreturn]] void fail() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw std::runtime_error(
      fmt::format("cannot open a window: {}; `render` needs no display", cause != nullptr ? cause : "GLFW failed"));
}

GLFWwindow* open_window(glm::ivec2 size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  GLFWwindow* window = glfwCreateWindow(size.x, size.y, "Spindrift", nullptr, nullptr);
  if (window == nullptr) fail();
  return window;
}

int symbol_of(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

}  // namespace

Window::Glfw::Glfw() {
  if (glfwInit() == GLFW_FALSE) fail();
}
Window::Glfw::~Glfw() { glfwTerminate(); }

Window::Window(glm::ivec2 size) : window_(open_window(size), &glfwDestroyWindow) {
  glfwMakeContextCurrent(handle());
  gladLoadGL(glfwGetProcAddress);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(handle(), this);
  glfwGetCursorPos(handle(), &cursor_.x, &cursor_.y);
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    Input& input = note_input(window).input_;
    const bool repeats = key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT;
    if (key == GLFW_KEY_UNKNOWN || action == GLFW_RELEASE || (action == GLFW_REPEAT && !repeats)) return;
    input.presses.push_back(
        {key, symbol_of(key, scancode), (modifiers & GLFW_MOD_SHIFT) != 0, (modifiers & GLFW_MOD_CONTROL) != 0});
  });
  glfwSetCursorPosCallback(handle(),
                           [](GLFWwindow* window, double x, double y) { note_input(window).follow_mouse({x, y}); });
  glfwSetScrollCallback(handle(), [](GLFWwindow* window, double /*sideways*/, double notches) {
    note_input(window).input_.scroll += static_cast<float>(notches);
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int /*count*/, const char** files) {
    note_input(window).input_.dropped = files[0];
  });
  glfwSetMouseButtonCallback(
      handle(), [](GLFWwindow* window, int /*button*/, int /*action*/, int /*modifiers*/) { note_input(window); });
  glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* window) { note_input(window); });
}

Window& Window::note_input(GLFWwindow* window) {
  Window& owner = *static_cast<Window*>(glfwGetWindowUserPointer(window));
  owner.input_.any = true;
  return owner;
}

void Window::follow_mouse(glm::dvec2 cursor) {
  int height = 0;
  glfwGetWindowSize(handle(), nullptr, &height);
  const vec2 drag = (cursor - std::exchange(cursor_, cursor)) / std::max<double>(height, 1);
  const auto held = [this](int button) { return glfwGetMouseButton(handle(), button) == GLFW_PRESS; };
  if (held(GLFW_MOUSE_BUTTON_LEFT)) input_.left_drag += drag;
  if (held(GLFW_MOUSE_BUTTON_RIGHT) || held(GLFW_MOUSE_BUTTON_MIDDLE)) input_.other_drag += drag;
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size;
  glfwGetFramebufferSize(handle(), &size.x, &size.y);
  return size;
}

float Window::density() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

bool Window::is_closed() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }
void Window::close() { glfwSetWindowShouldClose(handle(), GLFW_TRUE); }

Input Window::take_input(double patience) {
  if (patience > 0) glfwWaitEventsTimeout(patience);
  glfwPollEvents();
  return std::exchange(input_, {});
}

Picture Window::picture() const {
  const glm::ivec2 size = pixels();
  Picture picture{size.x, size.y, std::vector<Picture::Pixel>(static_cast<size_t>(size.x) * size.y)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  for (int row = 0; row < size.y; ++row) {
    glReadPixels(0, size.y - 1 - row, size.x, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 &picture.pixels[static_cast<size_t>(row) * size.x]);
  }
  for (Picture::Pixel& pixel : picture.pixels) pixel.a = 255;
  return picture;
}

void Window::present() { glfwSwapBuffers(handle()); }

}  // namespace spindrift::viewer

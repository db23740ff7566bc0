#pragma once

#include <imgui.h>

#include "viewer/ui/window.h"

namespace spindrift::viewer {

/// Dear ImGui in a window.
class Gui {
 public:
  /// With no `scale` the text follows the density of the screen that the window is on.
  Gui(Window& window, std::optional<float> scale);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Takes out of `input` what is meant for the panels.
  void begin_frame(Input& input);
  /// Draws the panels over what the window holds.
  static void end_frame();

 private:
  void follow_density();

  Window& window_;
  std::optional<float> fixed_scale_;
  vec2 scales_{0};  // of the text's pixels, and of the layout
  std::vector<Input::Press> last_presses_;
};

/// That many heights of the text, so that a layout holds at any scale.
inline float ems(float count) { return count * ImGui::GetFontSize(); }

/// Over the last item, while the mouse is on it.
void tooltip(const std::string& text);

constexpr ImU32 kAccent = IM_COL32(255, 194, 77, 255);

}  // namespace spindrift::viewer

#include "viewer/ui/gui.h"
#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <utility>

// ImGui's own font is a bitmap, and lacks the signs in the keys' descriptions.
asm(".pushsection .rodata\nspindrift_font: .incbin \"" SPINDRIFT_FONT "\"\nspindrift_font_end:\n.popsection");
extern "C" [[gnu::visibility("hidden")]] char spindrift_font[];
extern "C" [[gnu::visibility("hidden")]] char spindrift_font_end[];

namespace spindrift::viewer {
namespace {

constexpr float kTextHeight = 15;
/// Latin, Greek and Cyrillic; punctuation; arrows; minus and root.
constexpr std::array<ImWchar, 11> kLetters{0x20,   0x17f,  0x370,  0x45f,  0x2010, 0x2026,
                                           0x2190, 0x2194, 0x2212, 0x221e, 0};

ImGuiStyle style_at(float scale) {
  ImGuiStyle style;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = 3;
  style.IndentSpacing = 10;
  style.ItemSpacing.x = 6;
  style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.08F, 0.1F, 0.9F};
  style.Colors[ImGuiCol_PopupBg].w = 1;
  style.Colors[ImGuiCol_Header] = {0.2F, 0.23F, 0.29F, 1};
  style.Colors[ImGuiCol_TextDisabled] = {0.6F, 0.62F, 0.66F, 1};
  style.ScaleAllSizes(scale);
  return style;
}

}  // namespace

Gui::Gui(Window& window, std::optional<float> scale) : window_(window), fixed_scale_(scale) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigDragClickToInputText = true;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), /*install_callbacks=*/true);
  if (!ImGui_ImplOpenGL3_Init("#version 450"))
    throw std::runtime_error("cannot draw the panels: libGL is not installed");
  ImGui_ImplOpenGL3_NewFrame();
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

/// X11 lays a window out in pixels, and Wayland in points.
void Gui::follow_density() {
  ImGuiIO& io = ImGui::GetIO();
  const float scale = fixed_scale_.value_or(window_.density());
  // ImGui divides two sizes that it queries one after the other, so during a resize the ratio can be anything.
  const float pixels_in_point =
      std::clamp(std::round(io.DisplayFramebufferScale.x), 1.0F, std::ceil(window_.density()));
  const vec2 scales(scale, std::max(scale / pixels_in_point, 0.5F));
  if (std::exchange(scales_, scales) == scales) return;
  ImFontConfig font;
  font.FontDataOwnedByAtlas = false;
  font.OversampleH = 2;
  io.Fonts->Clear();
  io.Fonts->AddFontFromMemoryTTF(spindrift_font, static_cast<int>(spindrift_font_end - spindrift_font),
                                 std::round(kTextHeight * scale), &font, kLetters.data());
  io.FontGlobalScale = scales.y / scales.x;
  ImGui::GetStyle() = style_at(scales.y);
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

void Gui::begin_frame(Input& input) {
  ImGuiIO& io = ImGui::GetIO();
  ImGui_ImplGlfw_NewFrame();
  follow_density();
  // ImGui looks at keys once a frame, and would miss one that went down and up between two.
  for (const Input::Press& press : std::exchange(last_presses_, input.presses)) {
    io.KeysDown[press.key] = glfwGetKey(window_.handle(), press.key) == GLFW_PRESS;
  }
  for (const Input::Press& press : input.presses) {
    io.KeysDown[press.key] = true;
    io.KeyCtrl |= press.control;
  }
  io.KeysDown[GLFW_KEY_TAB] &= io.WantTextInput;  // it moves between fields, but must not enter one
  ImGui::NewFrame();
  if (io.WantTextInput) input.presses.clear();
  if (io.WantCaptureMouse || ImGui::IsAnyItemActive()) {
    input.left_drag = input.other_drag = vec2(0);
    input.scroll = 0;
  }
}

void Gui::end_frame() {
  ImGui::Render();
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void tooltip(const std::string& text) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ems(26));
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace spindrift::viewer

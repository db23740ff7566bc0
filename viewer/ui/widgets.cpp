#include "viewer/ui/widgets.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "viewer/ui/gui.h"

namespace spindrift::viewer {
namespace {

using Kind = Control::Kind;
using Form = Control::Form;

/// A narrow range gets a slider. Otherwise dragging changes the number in proportion to its size.
bool edit_number(double& number, const Limits& limits, bool is_whole) {
  constexpr double kWidestSlider = 360;
  const char* format = is_whole ? "%.0f" : "%.4g";
  if (limits.high - limits.low <= kWidestSlider) {
    return ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &limits.low, &limits.high, format,
                               ImGuiSliderFlags_AlwaysClamp);
  }
  const double low = limits.excludes_low ? limits.low + 1e-6 : limits.low;
  const double least = is_whole ? 15 : number == 0 || low < 0 ? 1 : 0.01;
  const auto speed = static_cast<float>(std::max(std::abs(number), least) * 0.15 / ImGui::GetFontSize());
  return ImGui::DragScalar("##number", ImGuiDataType_Double, &number, speed, &low, &limits.high, format,
                           ImGuiSliderFlags_AlwaysClamp);
}

bool edit_numbers(std::vector<double>& numbers, const Control& control, float width) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  bool changed = false;
  for (size_t index = 0; index < numbers.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(index));
    ImGui::SetNextItemWidth((width + gap) / static_cast<float>(numbers.size()) - gap);
    changed |= edit_number(numbers[index], control.limits, control.kind == Kind::whole_number);
    ImGui::PopID();
    if (control.kind == Kind::whole_number) numbers[index] = std::round(numbers[index]);
  }
  return changed;
}

bool edit_color(std::vector<double>& numbers) {
  std::array<float, 4> channels{};
  std::ranges::copy(numbers, channels.begin());
  constexpr int kFlags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_AlphaBar |
                         ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoOptions;
  if (!ImGui::ColorEdit4("##color", channels.data(), kFlags)) return false;
  std::ranges::transform(channels, numbers.begin(), [](double channel) { return std::round(channel * 255) / 255; });
  return true;
}

bool edit_choice(double& chosen, const std::vector<std::string>& choices) {
  const auto before = static_cast<size_t>(chosen);
  if (!ImGui::BeginCombo("##choice", choices[before].c_str())) return false;
  for (size_t index = 0; index < choices.size(); ++index) {
    if (ImGui::Selectable(choices[index].c_str(), index == before)) chosen = static_cast<double>(index);
  }
  ImGui::EndCombo();
  return static_cast<size_t>(chosen) != before;
}

bool edit_row(Control& control, size_t index, float width) {
  std::vector<double>& numbers = control.rows[index].numbers;
  if (control.kind == Kind::number || control.kind == Kind::whole_number) return edit_numbers(numbers, control, width);
  if (control.kind == Kind::flag) {
    bool is_on = numbers[0] != 0;
    const bool changed = ImGui::Checkbox("##flag", &is_on);
    numbers[0] = is_on ? 1 : 0;
    return changed;
  }
  ImGui::SetNextItemWidth(width);
  return control.kind == Kind::color ? edit_color(numbers) : edit_choice(numbers[0], control.choices);
}

/// A range whose ends are equal shows as one value, until it is split.
bool edit_range(Control& control) {
  bool& is_split = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("split"));
  is_split |= control.rows[0].numbers != control.rows[1].numbers;
  const bool was_split = is_split;
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - gap;
  const bool shares_line = was_split && control.rows[0].numbers.size() == 1;
  bool changed = false;
  ImGui::BeginGroup();
  for (size_t end = 0; end < (was_split ? 2 : 1); ++end) {
    if (end > 0 && shares_line) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(end));
    if (edit_row(control, end, shares_line ? (width - gap) / 2 : width)) {
      control.keep_in_order(end);
      changed = true;
    }
    ImGui::PopID();
  }
  ImGui::EndGroup();
  ImGui::SameLine(0, gap);
  const bool toggled = ImGui::Button(was_split ? "=" : "±", {ImGui::GetFrameHeight(), 0});
  tooltip(was_split ? "One value for all particles" : "A range, from which each particle takes its own");
  if (toggled) ImGui::GetStateStorage()->SetBool(ImGui::GetID("split"), !was_split);
  if (toggled || !was_split) control.rows[1] = control.rows[0];
  return changed || (toggled && was_split);
}

bool edit_curve(Control& control) {
  constexpr size_t kMostKeysShown = 32;
  std::vector<Control::Row>& keys = control.rows;
  bool changed = false;
  for (size_t index = 0; index < std::min(keys.size(), kMostKeysShown); ++index) {
    const double earliest = index > 0 ? keys[index - 1].at : std::min(keys[index].at, 0.0);
    const double latest = index + 1 < keys.size() ? keys[index + 1].at : Limits::kLargest;
    ImGui::PushID(static_cast<int>(index));
    ImGui::SetNextItemWidth(ems(2.6F));
    changed |= ImGui::DragScalar("##at", ImGuiDataType_Double, &keys[index].at, 0.01F, &earliest, &latest,
                                 "%.4g:", ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    changed |= edit_row(control, index, ImGui::GetContentRegionAvail().x);
    ImGui::PopID();
  }
  if (keys.size() > kMostKeysShown) ImGui::TextDisabled("and %zu more keys", keys.size() - kMostKeysShown);
  if (control.form == Form::animation) changed |= ImGui::Checkbox("loop", &control.loops);
  return changed;
}

}  // namespace

bool edit_control(Control& control) {
  if (control.kind == Kind::text) {
    ImGui::SetNextItemWidth(-1);
    return ImGui::InputTextWithHint("##text", "not set", &control.text, ImGuiInputTextFlags_EnterReturnsTrue);
  }
  if (control.form == Form::single) return edit_row(control, 0, ImGui::GetContentRegionAvail().x);
  return control.form == Form::range ? edit_range(control) : edit_curve(control);
}

}  // namespace spindrift::viewer

#include "viewer/ui/key_panel.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <utility>

#include "viewer/ui/widgets.h"

namespace spindrift::viewer {

KeyPanel::KeyPanel(Workbench& bench, Notify notify)
    : bench_(bench), notify_(std::move(notify)), scenes_{bench.draft().file()} {
  std::ranges::copy(built_in_scenes(), std::back_inserter(scenes_));
}

void KeyPanel::show(ImVec2 corner, ImVec2 size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin("Keys", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  show_picker();
  show_copying();
  ImGui::SetNextItemWidth(-1);
  ImGui::InputTextWithHint("##filter", "Find a key", &filter_);
  ImGui::BeginChild("Groups");
  for (const ControlGroup& group : bench_.draft().controls().groups) show_group(group);
  ImGui::EndChild();
  ImGui::End();
  if (wanted_) std::exchange(wanted_, nullptr)();
}

void KeyPanel::show_picker() {
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##scene", bench_.draft().file().filename().c_str(), ImGuiComboFlags_HeightLarge)) return;
  for (const std::filesystem::path& choice : scenes_) {
    const std::string label = (choice.has_extension() ? choice.filename() : choice).string();
    ImGui::PushID(choice.c_str());
    if (ImGui::Selectable(label.c_str())) wanted_ = [this, choice] { bench_.open(choice); };
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void KeyPanel::show_copying() {
  const auto copy = [this](const std::string& text) {
    ImGui::SetClipboardText(text.c_str());
    notify_("copied:\n" + text);
  };
  ImGui::BeginDisabled(bench_.draft().edits().empty());
  if (ImGui::Button("Copy as TOML")) copy(bench_.draft().edits_as_toml());
  ImGui::SameLine();
  if (ImGui::Button("Copy as --set")) copy(bench_.draft().edits_as_options());
  ImGui::SameLine();
  if (ImGui::Button("Undo all")) wanted_ = [this] { bench_.undo(); };
  ImGui::EndDisabled();
}

bool KeyPanel::matches(const Control& control) const { return control.path.find(filter_) != std::string::npos; }

bool KeyPanel::matches(const ControlGroup& group) const {
  const auto is_match = [this](const auto& part) { return this->matches(part); };
  return std::ranges::any_of(group.controls, is_match) || std::ranges::any_of(group.groups, is_match);
}

void KeyPanel::show_group(const ControlGroup& group) {
  if (!matches(group)) return;
  // A search opens every group, and leaves them as they were once it is over.
  const std::string id = group.path + (filter_.empty() ? "" : " found");
  const int flags = ImGuiTreeNodeFlags_Framed | (filter_.empty() ? 0 : ImGuiTreeNodeFlags_DefaultOpen);
  const bool is_open = ImGui::TreeNodeEx(id.c_str(), flags, "%s", group.label.c_str());
  tooltip(group.description);
  if (!is_open) return;
  for (const Control& control : group.controls) {
    if (matches(control)) show_control(control);
  }
  for (const ControlGroup& inner : group.groups) show_group(inner);
  ImGui::TreePop();
}

void KeyPanel::show_control(const Control& control) {
  const bool is_edited = std::ranges::count(bench_.draft().edits(), control.path, &Draft::Edit::path) > 0;
  const bool is_typed = control.kind == Control::Kind::text;
  ImGui::PushID(control.key.c_str());
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, is_edited ? kAccent : ImGui::GetColorU32(ImGuiCol_Text));
  ImGui::TextUnformatted(control.key.c_str());
  ImGui::PopStyleColor();
  tooltip(control.path + "\n" + control.description + (is_typed ? "\nType it as in a file, then press Enter." : "") +
          (is_edited ? "\nClick to undo." : ""));
  if (is_edited && ImGui::IsItemClicked()) wanted_ = [this, path = control.path] { bench_.undo(path); };

  ImGui::SameLine(ems(9));
  ImGui::BeginGroup();
  if (Control changed = control; edit_control(changed) && changed.value() != control.value()) {
    wanted_ = [this, edit = Draft::Edit{changed.path, changed.value()}] {
      edit.value.empty() ? bench_.undo(edit.path) : bench_.edit(edit);
    };
  }
  ImGui::EndGroup();
  ImGui::PopID();
}

}  // namespace spindrift::viewer

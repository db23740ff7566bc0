#pragma once

#include "viewer/ui/gui.h"
#include "viewer/workbench.h"

namespace spindrift::viewer {

/// The panel on the right: a picker for scenes, and a control for every key.
class KeyPanel {
 public:
  /// `notify` gets what is copied too, for a desktop whose clipboard goes with the window.
  KeyPanel(Workbench& bench, Notify notify);

  void show(ImVec2 corner, ImVec2 size);

 private:
  void show_picker();
  void show_copying();
  void show_group(const ControlGroup& group);
  void show_control(const Control& control);
  bool matches(const Control& control) const;
  bool matches(const ControlGroup& group) const;

  Workbench& bench_;
  Notify notify_;
  std::vector<std::filesystem::path> scenes_;  // the first one shown, and those that are built in
  std::string filter_;
  std::function<void()> wanted_;  // it replaces the controls, so it waits until they have been shown
};

}  // namespace spindrift::viewer

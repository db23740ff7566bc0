#pragma once

#include "viewer/ui/gui.h"
#include "viewer/workbench.h"

namespace spindrift::viewer {

/// The panel on the right: a picker for scenes, and a control for every key.
class KeyPanel {
 public:
  /// `notify` also gets any copied text, since some desktops clear the clipboard when the window closes.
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
  std::function<void()> wanted_;  // deferred until the controls are shown, since it replaces them
};

}  // namespace spindrift::viewer

#pragma once

#include "viewer/ui/key_panel.h"

namespace spindrift::viewer {

/// Puts a workbench in a window: the loop of frames, the mouse and the keys.
class Player {
 public:
  struct Setup {
    std::optional<float> ui_scale;
    std::filesystem::path screenshots;  // the folder
    Notify notify;
  };

  Player(Window& window, Workbench& bench, Setup setup);

  /// Until the window is closed, or `keep_going` says no. Returns the pictures of the scene that were drawn.
  int64_t run(const std::function<bool()>& keep_going);

 private:
  using Clock = std::chrono::steady_clock;
  enum class Screenshot : uint8_t { none, picture, window };

  struct Binding {
    std::vector<int> keys;
    const char* label;
    const char* effect;
    std::function<void(const Input::Press&)> act;
  };

  std::vector<Binding> make_bindings();
  void show_frame(Input input);
  void follow(const Input& input);
  /// Returns the share of the width that they leave for the picture.
  float show_panels();
  void show_help();
  void save_screenshot();
  void count_frame(bool drew);

  Window& window_;
  Workbench& bench_;
  Setup setup_;
  Gui gui_;
  KeyPanel keys_;
  std::vector<Binding> bindings_;
  bool shows_panels_ = true;
  bool shows_statistics_ = true;
  bool shows_help_ = false;
  Screenshot screenshot_ = Screenshot::none;
  std::string news_;
  Clock::time_point news_until_;

  int64_t pictures_ = 0;
  int64_t pictures_counted_ = 0;
  Clock::time_point counted_at_ = Clock::now();
  double frames_per_second_ = 0;
};

}  // namespace spindrift::viewer

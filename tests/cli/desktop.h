// The real window on an X server of the test's own, worked through xdotool.
#pragma once

#include <set>
#include <thread>

#include "spindrift/image.h"
#include "tests/cli/program.h"

namespace spindrift::tests {

class Desktop : public DrawingProgram {
 protected:
  /// Says whether there is an X server to open it on.
  bool open(const std::string& arguments) {
    if (shell("command -v Xvfb && command -v xdotool && command -v xclip") != 0) return false;
    shell(fmt::format(R"(
      timeout 500 Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1700x1000x24 3>display >/dev/null 2>&1 &
      echo $! >server
      timeout 60 sh -c 'until [ -s display ]; do sleep 0.02; done'
      DISPLAY=:$(cat display) spindrift view {} >viewer.log 2>&1 &)",
                      arguments));
    window_ = on_display("timeout 100 xdotool search --sync --name 'Spindrift: '");
    xdotool("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
    return true;
  }

  void TearDown() override { shell("[ ! -e server ] || kill $(cat server)"); }  // and the viewer goes with it

  /// Returns the output, less its last line feed.
  std::string on_display(const std::string& line) {
    EXPECT_EQ(shell("export DISPLAY=:$(cat display); " + line), 0) << line << err() << files.read("viewer.log");
    return out().substr(0, out().find_last_not_of('\n') + 1);
  }
  std::string xdotool(std::string words) {
    for (size_t at = 0; (at = words.find("WINDOW")) != std::string::npos;) words.replace(at, 6, window_);
    return on_display("xdotool " + words);
  }

  std::string title() { return xdotool("getwindowname WINDOW"); }
  double time() { return std::stod(title().substr(title().find('|') + 1)); }

  static bool comes_true(const std::function<bool()>& condition) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!condition() && std::chrono::steady_clock::now() < limit)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return condition();
  }
  bool title_comes_to_hold(const std::string& text) {
    return comes_true([&] { return title().find(text) != std::string::npos; });
  }

  /// The viewer answers in order, so this also waits for all that was done before.
  Image screenshot(bool with_panels = false) {
    const size_t before = shots().size();
    xdotool(with_panels ? "key shift+p" : "key p");
    if (!comes_true([&] { return shots().size() > before; })) throw std::runtime_error(files.read("viewer.log"));
    const auto names = shots();
    const auto is_new = [&](const std::string& name) { return seen_.insert(name).second; };
    return load_image(files / *std::ranges::find_if(names, is_new));
  }

  /// Waits until a frame has begun since, by asking for one to be saved.
  void point_at(int x, int y) {
    xdotool(fmt::format("mousemove {} {}", x, y));
    screenshot();
  }
  void click(int x, int y) {
    point_at(x, y);
    xdotool("click 1");
    screenshot();
    screenshot();  // a frame for the press, and one for the release
  }

 private:
  std::vector<std::string> shots() const {
    std::vector<std::string> names = files.names();
    std::erase_if(names, [](const std::string& name) { return name.find("-0") == std::string::npos; });
    return names;
  }

  std::string window_;
  std::set<std::string> seen_;
};

}  // namespace spindrift::tests

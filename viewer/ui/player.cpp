#include "viewer/ui/player.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <utility>

#include "viewer/ui/panels.h"

namespace spindrift::viewer {
namespace {

using namespace std::chrono_literals;

constexpr ImU32 kErrorColor = IM_COL32(140, 24, 24, 255);
constexpr ImU32 kNewsColor = IM_COL32(30, 60, 100, 230);

std::filesystem::path first_free_name(const std::filesystem::path& folder, const std::string& stem) {
  for (int number = 1;; ++number) {
    std::filesystem::path file = folder / fmt::format("{}-{:04}.png", stem, number);
    if (!std::filesystem::exists(file)) return file;
  }
}

}  // namespace

Player::Player(Window& window, Workbench& bench, Setup setup)
    : window_(window),
      bench_(bench),
      setup_(std::move(setup)),
      gui_(window, setup_.ui_scale),
      keys_(bench, setup_.notify),
      bindings_(make_bindings()) {}

std::vector<Player::Binding> Player::make_bindings() {
  using Press = const Input::Press&;
  Timeline& timeline = bench_.timeline;
  const auto toggle = [](bool& flag) { return [&flag](Press /*press*/) { flag = !flag; }; };
  const auto step = [&](Press press) {
    timeline.step((press.key == GLFW_KEY_LEFT ? -1 : 1) * (press.shift ? 10 : 1), bench_.draft().scene());
  };
  const auto change_speed = [&](Press press) {
    timeline.speed = std::clamp(timeline.speed * (press.key == GLFW_KEY_UP ? 2 : 0.5), kSlowest, kFastest);
  };
  const auto shoot = [this](Press press) { screenshot_ = press.shift ? Screenshot::window : Screenshot::picture; };
  const auto quit = [this](Press /*press*/) {
    const bool is_choosing = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (is_choosing) ImGui::SetWindowFocus("Keys");  // which closes the list or the colour picker
    if (!std::exchange(shows_help_, false) && !is_choosing) window_.close();
  };
  return {
      {{}, "Drag", "Orbit", {}},
      {{}, "Right-drag", "Pan", {}},
      {{}, "Scroll", "Zoom", {}},
      {{GLFW_KEY_F}, "F", "Frame all", [this](Press /*press*/) { bench_.frame_all(); }},
      {{GLFW_KEY_HOME}, "Home", "The scene's own camera", [this](Press /*press*/) { bench_.orbit = {}; }},
      {{GLFW_KEY_SPACE}, "Space", "Play or pause", toggle(timeline.playing)},
      {{GLFW_KEY_LEFT, GLFW_KEY_RIGHT}, "← →", "One step, or ten with Shift", step},
      {{GLFW_KEY_UP, GLFW_KEY_DOWN}, "↑ ↓", "Twice or half the speed", change_speed},
      {{GLFW_KEY_R}, "R", "Restart", [&](Press /*press*/) { timeline.seek(0); }},
      {{GLFW_KEY_L}, "L", "Loop", toggle(timeline.loops)},
      {{GLFW_KEY_F5}, "F5", "Reload the files", [this](Press /*press*/) { bench_.reload(); }},
      {{GLFW_KEY_P}, "P", "Save the picture, or with Shift the window", shoot},
      {{GLFW_KEY_TAB}, "Tab", "Show or hide the panels", toggle(shows_panels_)},
      {{GLFW_KEY_S}, "S", "Show or hide the statistics", toggle(shows_statistics_)},
      {{GLFW_KEY_H, GLFW_KEY_F1}, "H, F1", "This list", toggle(shows_help_)},
      {{GLFW_KEY_ESCAPE, GLFW_KEY_Q}, "Esc, Q", "Close what is open, or quit", quit},
  };
}

int64_t Player::run(const std::function<bool()>& keep_going) {
  // While nothing moves, a frame is drawn only now and then. ImGui needs a few to settle after an event.
  constexpr int kSettlingFrames = 3;
  constexpr double kBetweenLooks = 0.01;
  int frames_owed = kSettlingFrames;
  Clock::time_point last_frame = Clock::now();
  Clock::time_point last_turn = last_frame;
  while (!window_.is_closed() && keep_going()) {
    const bool is_minimised = window_.pixels().x == 0 || window_.pixels().y == 0;
    const bool is_moving = bench_.timeline.playing || bench_.timeline.is_catching_up() || ImGui::IsAnyMouseDown();
    const Input input = window_.take_input(!is_minimised && (is_moving || frames_owed > 0) ? 0 : kBetweenLooks);
    const Clock::time_point now = Clock::now();
    const Clock::duration elapsed = now - std::exchange(last_turn, now);
    if (window_.pixels().x == 0 || window_.pixels().y == 0) continue;
    bench_.timeline.pass(elapsed);
    if (bench_.follow_files() || input.any) frames_owed = kSettlingFrames;
    if (!is_moving && frames_owed == 0 && now - last_frame < 400ms) continue;
    frames_owed = std::max(frames_owed - 1, 0);
    last_frame = now;
    show_frame(input);
  }
  return pictures_;
}

void Player::show_frame(Input input) {
  gui_.begin_frame(input);
  follow(input);
  const float share = show_panels();
  const glm::ivec2 size = glm::max(glm::ivec2(glm::round(vec2(window_.pixels()) * vec2(share, 1))), 1);
  bench_.measures = shows_panels_ && shows_statistics_;
  count_frame(bench_.draw(size));
  glClearNamedFramebufferfv(0, GL_COLOR, 0, std::array<float, 4>{0, 0, 0, 1}.data());
  glViewport(0, 0, size.x, size.y);
  bench_.renderer().show_in_window();
  Gui::end_frame();
  if (screenshot_ != Screenshot::none) save_screenshot();
  window_.present();
}

void Player::follow(const Input& input) {
  Orbit& orbit = bench_.orbit;
  if (input.left_drag != vec2(0)) orbit.rotate(bench_.renderer().view(), input.left_drag);
  if (input.other_drag != vec2(0)) orbit.pan(bench_.renderer().view(), input.other_drag);
  if (input.scroll != 0) orbit.zoom = std::clamp(orbit.zoom * std::pow(0.9F, input.scroll), 1e-6F, 1e6F);
  if (input.dropped) bench_.open(*input.dropped);
  for (const Input::Press& press : input.presses) {
    for (const Binding& binding : bindings_) {
      if (std::ranges::count(binding.keys, press.symbol) > 0) binding.act(press);
    }
  }
}

float Player::show_panels() {
  ImVec2 view_size = ImGui::GetIO().DisplaySize;
  if (shows_panels_) {
    const float width = std::min(ems(24), view_size.x / 2);
    view_size = {view_size.x - width, view_size.y - show_timeline(bench_)};
    keys_.show({view_size.x, 0}, {width, view_size.y});
    if (shows_statistics_) show_statistics(bench_, frames_per_second_);
  }
  view_size.y -= show_banner("Error", bench_.error(), kErrorColor, {0, view_size.y}, view_size.x);
  if (bench_.timeline.is_catching_up()) {
    const std::string progress =
        fmt::format("Simulating: {:.2f} of {:.2f} s", bench_.simulation().time(), bench_.timeline.time());
    view_size.y -= show_banner("Progress", progress, kNewsColor, {0, view_size.y}, view_size.x);
  }
  if (Clock::now() < news_until_) show_banner("News", news_, kNewsColor, {0, view_size.y}, view_size.x);
  if (shows_help_) show_help();
  return view_size.x / std::max(ImGui::GetIO().DisplaySize.x, 1.0F);
}

void Player::show_help() {
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Appearing, {0.5F, 0.5F});
  ImGui::Begin("Keys and mouse", &shows_help_, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
  for (const Binding& binding : bindings_) {
    ImGui::TextColored(ImColor(kAccent), "%s", binding.label);
    ImGui::SameLine(ems(6.5F));
    ImGui::TextUnformatted(binding.effect);
  }
  ImGui::TextDisabled("Ctrl-click a slider to type a number.");
  ImGui::End();
}

void Player::save_screenshot() {
  const bool has_panels = std::exchange(screenshot_, Screenshot::none) == Screenshot::window;
  try {
    const std::filesystem::path file = first_free_name(setup_.screenshots, bench_.draft().file().stem());
    save_png(has_panels ? window_.picture() : bench_.renderer().picture(), file);
    news_ = "wrote " + file.string();
  } catch (const std::runtime_error& failure) {
    news_ = failure.what();
  }
  news_until_ = Clock::now() + 3s;
  setup_.notify(news_);
}

void Player::count_frame(bool drew) {
  pictures_ += drew ? 1 : 0;
  const Timeline::Seconds since = Clock::now() - counted_at_;
  if (since > 0.5s) {
    frames_per_second_ = static_cast<double>(pictures_ - std::exchange(pictures_counted_, pictures_)) / since.count();
    counted_at_ = Clock::now();
  } else if (bench_.timeline.playing) {
    return;
  }
  const Timeline& timeline = bench_.timeline;
  const std::string state = timeline.playing ? fmt::format("{:.0f} fps", frames_per_second_) : "paused";
  window_.set_title(fmt::format("Spindrift: {}{} | {:.3f} s | {}{}", bench_.draft().file().stem().string(),
                                bench_.draft().edits().empty() ? "" : "*", bench_.simulation().time(), state,
                                bench_.error().empty() ? "" : " | error"));
}

}  // namespace spindrift::viewer

// A scene that is open for work: it is played, edited and reloaded, and an operation that fails leaves it as it was.
#pragma once

#include "spindrift/draft.h"
#include "spindrift/timeline.h"
#include "spindrift/timing.h"
#include "viewer/gl.h"
#include "viewer/renderer.h"

namespace spindrift::viewer {

struct Statistics {
  double time = 0;  // of the census
  Census census;
  Footprint footprint;
  std::vector<StageTime> stages;
  double milliseconds = 0;  // for the whole picture, with what OpenGL draws
};

/// It draws in the current OpenGL context, and needs no window.
class Workbench {
 public:
  struct Setup {
    Options simulation{};
    RenderOptions drawing{};  // whose `notify` is also told of errors
    double time = 0;
    std::function<void()> on_long_work{};
  };

  /// `watch` is the draft's. Throws if the scene cannot be shown, since there is none yet to fall back on.
  Workbench(Draft draft, FileWatch watch, Setup setup, glm::ivec2 size);

  Timeline timeline;
  Orbit orbit;

  // If one of these fails, `error` says why.
  /// Another scene, from its start and through its own camera.
  void open(const std::filesystem::path& file_or_name);
  void reload();
  void edit(const Draft::Edit& edit);
  void undo(const std::string& path = {});
  void frame_all();

  /// Reloads if a file has changed, and says so.
  bool follow_files();
  /// Draws at the timeline's time, unless the picture is already that one. Says whether it drew.
  bool draw(glm::ivec2 size);

  const Draft& draft() const { return shown_->draft; }
  const Simulation& simulation() const { return shown_->simulation; }
  Renderer& renderer() { return shown_->renderer; }
  /// Whether to gather statistics. That waits for the device, so it is optional, and only occasional while playing.
  bool measures = false;
  const Statistics& statistics() const { return shown_->statistics; }
  /// Why the last operation was refused, or else why the files as they are now cannot be shown. Empty if all is well.
  const std::string& error() const { return refusal_.empty() ? file_fault_ : refusal_; }

 private:
  struct Shown {
    Shown(Draft given, const Setup& setup);
    void draw(double time, glm::ivec2 size, const View& view, bool measured);

    Draft draft;
    Simulation simulation;
    Renderer renderer;
    Statistics statistics;
  };

  /// All that decides the picture of one scene.
  struct Shot {
    double time;
    glm::ivec2 size;
    vec2 turn;
    vec3 shift;
    float zoom;

    bool operator==(const Shot&) const = default;
  };

  void show(Draft draft, Timeline clock, const Orbit& moves, bool is_same_file);
  void attempt(std::string& fault, const std::function<void()>& step);

  Setup setup_;
  FileWatch watch_;
  glm::ivec2 size_;
  std::unique_ptr<Shown> shown_;
  std::optional<SceneCamera> camera_;
  Shot shot_{};
  std::chrono::steady_clock::time_point measured_at_;
  std::string file_fault_;
  std::string refusal_;
};

}  // namespace spindrift::viewer

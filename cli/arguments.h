// The command line as typed, and what its words mean.
#pragma once

#include "spindrift/bake_options.h"
#include "spindrift/simulation.h"

namespace spindrift::cli {

/// A time to stop at, and the frame's number if it is one of a sequence.
struct Stop {
  double time;
  std::optional<int64_t> frame;
};

struct Arguments {
  std::string scene;
  std::vector<std::string> settings;
  std::vector<std::string> counts;
  std::string device = "auto";
  std::vector<int> threads;
  int vector_bits = 0;
  bool no_graph = false;
  bool json = false;

  std::optional<double> time;
  std::string frames;
  double fps = 30;

  std::string output;
  std::string particles;
  std::string meshes;
  std::string save_state;
  std::string load_state;
  std::string size;
  std::string sprites = "auto";
  bool skip_existing = false;
  bool no_interop = false;
  std::optional<double> close_after;
  bool paused = false;
  std::optional<float> ui_scale;
  std::string screenshots;
  bool draw = false;
  int timed_frames = 40;
  bool by_emitter = false;
  std::string compare;
  std::string profile_frames;
  bool reference = false;

  std::string grid = "8x8";
  std::string cell = "256";
  std::string alpha;
  std::string motion_unit;
  BakeOptions baking;

  Options options() const;
  /// With its meshes loaded and `--set` applied, but not `--count`.
  Scene load_unscaled() const;
  Scene load() const;
  std::optional<double> count() const;
  glm::ivec2 picture_size(glm::ivec2 by_default = {1920, 1080}) const;
  BakeOptions bake_options() const;
  /// The first and the last of `--profile-frames`, out of so many.
  std::optional<std::pair<int64_t, int64_t>> profiled_range(int available) const;

  /// Calls `visit` for `--time`, or for each of `--frames`.
  void for_each_stop(const std::function<void(const Stop&)>& visit) const;
  int64_t stop_count() const;
  /// Throws unless `pattern` gives each stop a name of its own.
  void require_numbered(const std::string& pattern) const;

 private:
  std::pair<int64_t, int64_t> frame_range() const;
};

/// "16M", "2.5k" or "1e6".
double parse_count(const std::string& text);

/// Puts the frame's number in place of the last run of # in the file's name.
std::filesystem::path numbered(const std::string& pattern, const Stop& stop);

}  // namespace spindrift::cli

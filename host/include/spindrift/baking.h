// Turns a scene into a flipbook sheet. The caller does the drawing. docs/baking.md has the methods and the files.
#pragma once

#include "spindrift/bake_options.h"
#include "spindrift/image.h"
#include "spindrift/simulation.h"
#include "spindrift/view.h"

namespace spindrift {

enum class LoopMethod : uint8_t { none, repeated_births, cross_fade };
enum class AlphaMode : uint8_t { straight, premultiplied };

struct BakedSheet {
  glm::ivec2 grid{0};
  double start = 0;
  double duration = 0;
  LoopMethod loop = LoopMethod::none;
  View view;                        // of the first frame
  Tonemap tonemap = Tonemap::none;  // for a PNG; the frames are without it
  std::vector<Image> frames;
  /// For each frame, if they were asked for: how far each pixel moves in a frame, in pixels right and down.
  std::vector<std::vector<vec2>> motions;
  MotionUnit motion_unit = MotionUnit::sheet;  // for the files
};

class Bake {
 public:
  /// Draws a simulation of `scene()` at a time, as premultiplied linear light.
  using Draw = std::function<Image(double time, glm::ivec2 size, const View& view)>;

  /// Throws InputError.
  Bake(Scene scene, const BakeOptions& options);

  /// The scene to simulate. It has no background and no bloom, and for a loop may have only one period's births.
  const Scene& scene() const { return scene_; }
  /// How many pictures `run` draws, unless fitting the camera needs more than one attempt.
  int64_t likely_pictures() const;
  /// Throws InputError if there is nothing to see.
  BakedSheet run(Simulation& simulation, const Draw& draw) const;

 private:
  int frames() const { return static_cast<int>(options_.grid.x * options_.grid.y); }
  double time_of(double place) const { return start_ + duration_ * place / frames(); }
  /// The frames, or the pictures that come `offset` frames after each.
  std::vector<Image> draw_frames(const std::function<Image(double time)>& draw, double offset) const;

  Scene scene_;
  BakeOptions options_;
  double start_ = 0;
  double duration_ = 0;
  LoopMethod loop_ = LoopMethod::none;
  int places_ = 0;  // times drawn, a frame apart; those past the end of a loop are blended into its start
};

struct SavedSheet {
  std::vector<std::filesystem::path> files;
  std::string description;  // the JSON
  std::string notice;       // if the format lost some of the light
};

/// Throws, before any work is spent, if the file is not named as a PNG or an EXR, or cannot be written.
void check_sheet_output(const std::filesystem::path& file);
/// Writes the sheet, NAME_motion beside it if it has motion vectors, and NAME.json. Alpha is by default straight in a
/// PNG, and premultiplied in an EXR.
SavedSheet save_sheet(const BakedSheet& sheet, const std::filesystem::path& file, std::optional<AlphaMode> alpha = {});

}  // namespace spindrift

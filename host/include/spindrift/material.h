// What sprites and meshes have in common: an image, a way to blend it, and a flipbook.
#pragma once

#include <cstdint>

#include "spindrift/values.h"

namespace spindrift {

enum class Blend : uint8_t { alpha, additive, premultiplied, opaque };
template <>
inline constexpr std::array kNames<Blend> = {"alpha", "additive", "premultiplied", "opaque"};

/// What a motion vector is a share of.
enum class MotionUnit : uint8_t { sheet, cell };
template <>
inline constexpr std::array kNames<MotionUnit> = {"sheet", "cell"};

struct Flipbook {
  static constexpr int kMaxCells = 4096;

  int columns = 1;
  int rows = 1;
  std::optional<int> frames;
  std::optional<OrRandom<int>> row;
  OrRandom<Range<float>> start = Range<float>(0);
  std::optional<double> fps;
  std::optional<float> cycles;
  std::optional<vec2> speed_range;
  bool loop = true;
  bool blend = true;
  std::optional<std::filesystem::path> motion_vectors;
  std::optional<float> motion_scale;
  MotionUnit motion_unit = MotionUnit::sheet;

  void declare(auto& key) {
    key("columns", columns, "Cells across the sheet.", Limits{1, kMaxCells});
    key("rows", rows, "Cells down the sheet.", Limits{1, kMaxCells});
    key("frames", frames, "How many cells are used, from the top left. All, if not set.", Limits{1, kMaxCells});
    key("row", row, "Plays one row only, counted from 0 at the top.", Limits{0, kMaxCells});
    key("start", start, "The first frame.", Limits{0, kMaxCells});
    key("fps", fps, "A clock: frames a second of age.", Limits{0, 1e6});
    key("cycles", cycles, "A clock: times through the sheet in a lifetime. With no clock set, this is 1.",
        Limits{0, 1e4});
    key("speed_range", speed_range, "A clock: the speeds that show the first frame and the last.", kNotNegative);
    key("loop", loop, "Whether `fps` starts again after the last frame.");
    key("blend", blend, "Whether each frame fades into the next.");
    key("motion_vectors", motion_vectors,
        "A sheet that says how each pixel moves to the next frame: red to the right, green up.");
    key("motion_scale", motion_scale, "The longest of those moves, as a share of the `motion_unit`.", Limits{-1, 1});
    key("motion_unit", motion_unit, "Whether moves are measured by the whole sheet, or by one cell as in Unity.");
  }

  /// The number of frames that one particle plays.
  int length() const { return row ? columns : frames.value_or(columns * rows); }
};

}  // namespace spindrift

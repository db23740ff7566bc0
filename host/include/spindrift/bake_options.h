#pragma once

#include <glm/ext/vector_int2_sized.hpp>

#include <optional>

#include "spindrift/material.h"

namespace spindrift {

struct BakeOptions {
  glm::i64vec2 grid{8, 8};  // columns and rows
  glm::i64vec2 cell{256};   // pixels
  /// The first frame's time. If not set: 0, or for a loop when the scene has become steady.
  std::optional<double> start{};
  /// If not set: until the effect is over, or for a steady one its longest chain of lifetimes.
  std::optional<double> duration{};
  bool loop = false;
  /// Closes a loop by fading, even where its births could be repeated.
  bool cross_fade = false;
  bool motion_vectors = false;
  /// Otherwise the view is orthographic, from the side that the scene's camera is on, and fitted to all the frames.
  bool keep_camera = false;
  MotionUnit motion_unit = MotionUnit::sheet;
};

}  // namespace spindrift

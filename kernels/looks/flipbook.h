// Which cells of a sheet to show. A clock gives a real-valued cursor, whose whole part is the frame and
// whose fraction is the blend towards the next. Frame 0 is the top left cell.
#pragma once

#include "kernels/maths/random.h"

namespace spindrift::kernels {

template <class Real>
struct FramesOf {
  Int<Real> frame;
  Int<Real> next_frame;
  Real blend;
};
using Frames = FramesOf<float>;

struct Flipbook {
  enum class Clock : uint8_t { still, cycles, fps, speed };

  Clock clock = Clock::still;
  bool loops = true;
  bool blends = true;
  bool plays_row = false;
  bool whole_start = false;  // a random start lands on a frame
  float length = 1;          // the frames played: the whole sheet, or one row
  float cycles = 1;
  double frames_per_step = 0;
  float low_speed = 0;
  float inverse_speed_range = 0;
  Uniform<float> start;
  Uniform<float> row;

  /// Stops on the last frame, so that the first does not flash at death.
  template <class Real>
  SPINDRIFT_PORTABLE Real cursor_over_life(Real first, Real share_of_life) const {
    return first + lesser(cycles * length * share_of_life, greater(cycles * length - 1, 0.0F));
  }

  /// `Precise` is double for an age, in steps, that is too long for a float.
  template <class Precise, class Real>
  SPINDRIFT_PORTABLE Real cursor_at_age(Real first, Like<Real, Precise> age) const {
    const auto cursor = convert<Precise>(first) + static_cast<Precise>(frames_per_step) * age;
    if (!loops) return lesser(convert<float>(cursor), length - 1);
    return convert<float>(cursor - length * round_down(cursor / length));
  }

  template <class Real>
  SPINDRIFT_PORTABLE Real cursor_at_speed(Real speed) const {
    return (length - 1) * saturate((speed - low_speed) * inverse_speed_range);
  }

  template <class Real>
  SPINDRIFT_PORTABLE FramesOf<Real> frames_at(Real cursor) const {
    const Real whole = round_down(cursor);
    // Adding half a frame keeps rounding from pushing the quotient across a whole number.
    const Real periods = round_down((whole + 0.5F) * (1 / length));
    const Real frame = clamped(mul_add(periods, -length, whole), 0.0F, length - 1);
    const Int<Real> index = convert<int32_t>(frame);
    return {index, choose(frame + 1 < length, index + 1, 0), choose(blends, cursor - whole, 0)};
  }

  template <class Real>
  SPINDRIFT_PORTABLE void move_to_row(FramesOf<Real>& frames, Real share) const {
    const Int<Real> skipped = convert<int32_t>(round_down(row.at(share)) * length);
    frames.frame += skipped;
    frames.next_frame += skipped;
  }
};

}  // namespace spindrift::kernels

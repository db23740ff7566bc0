// Which cells of a sheet to show. A clock gives a real-valued cursor, whose whole part is the frame and
// whose fraction is the blend towards the next. Frame 0 is the top left cell.
#pragma once

#include "kernels/maths/random.h"

namespace spindrift::kernels {

struct Frames {
  int frame;
  int next_frame;
  float blend;
};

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
  SPINDRIFT_PORTABLE float cursor_over_life(float first, float share_of_life) const {
    return first + lesser(cycles * length * share_of_life, greater(cycles * length - 1, 0.0F));
  }

  /// `Real` is double for an age, in steps, that is too long for a float.
  template <class Real>
  SPINDRIFT_PORTABLE float cursor_at_age(float first, Real age) const {
    const Real cursor = first + static_cast<Real>(frames_per_step) * age;
    if (!loops) return lesser(static_cast<float>(cursor), length - 1);
    return static_cast<float>(cursor - length * std::floor(cursor / length));
  }

  SPINDRIFT_PORTABLE float cursor_at_speed(float speed) const {
    return (length - 1) * saturate((speed - low_speed) * inverse_speed_range);
  }

  SPINDRIFT_PORTABLE Frames frames_at(float cursor) const {
    const float whole = floorf(cursor);
    // Adding half a frame keeps rounding from pushing the quotient across a whole number.
    const float periods = floorf((whole + 0.5F) * (1 / length));
    const float frame = clamped(mul_add(periods, -length, whole), 0.0F, length - 1);
    const int index = static_cast<int>(frame);
    return {index, frame + 1 < length ? index + 1 : 0, blends ? cursor - whole : 0};
  }

  SPINDRIFT_PORTABLE void move_to_row(Frames& frames, float share) const {
    const auto skipped = static_cast<int>(floorf(row.at(share)) * length);
    frames.frame += skipped;
    frames.next_frame += skipped;
  }
};

}  // namespace spindrift::kernels

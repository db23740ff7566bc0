#include "host/looks/style.h"

#include <algorithm>

#include "host/scene/tracks.h"
#include "spindrift/color.h"

namespace spindrift {
namespace {

/// Past this many steps a float is too coarse for an age that drives a spin or a flipbook.
constexpr double kLongLifeSteps = 8192;

float linear(float value) { return value; }
kernels::vec4 linear(const Color& color) { return to_linear(color); }

/// A curve that never `runs` holds its first value.
template <class Value, class T>
kernels::Curve<T> lower_curve(Arena& arena, const Curve<Value>& keys, bool runs, T scale) {
  kernels::Curve<T> curve;
  curve.first = keys.empty() ? scale : linear(keys.front().value) * scale;
  std::vector<typename kernels::Curve<T>::Ramp> ramps;
  for (size_t index = 1; runs && index < keys.size(); ++index) {
    const T change = (linear(keys[index].value) - linear(keys[index - 1].value)) * scale;
    const double width = std::max(keys[index].at - keys[index - 1].at, 1e-12);
    if (change != T(0))
      ramps.push_back({change, static_cast<float>(keys[index - 1].at), static_cast<float>(1 / width)});
  }
  if (ramps.empty()) return curve;
  curve.first_ramp = ramps.front();
  ramps.erase(ramps.begin());
  curve.later_ramps = arena.upload(ramps);
  return curve;
}

kernels::Uniform<float> scaled(Range<float> range, double scale) {
  return {static_cast<float>(range.min * scale), static_cast<float>((range.max - range.min) * scale)};
}

}  // namespace

kernels::Flipbook lower_flipbook(const Flipbook& book, double steps_per_second) {
  kernels::Flipbook lowered;
  lowered.length = static_cast<float>(book.length());
  lowered.loops = book.loop;
  lowered.blends = book.blend;
  if (book.fps) {
    lowered.clock = kernels::Flipbook::Clock::fps;
    lowered.frames_per_step = *book.fps / steps_per_second;
  } else if (book.speed_range) {
    lowered.clock = kernels::Flipbook::Clock::speed;
    lowered.low_speed = book.speed_range->x;
    lowered.inverse_speed_range = 1 / (book.speed_range->y - book.speed_range->x);
  } else {
    lowered.clock = kernels::Flipbook::Clock::cycles;
    lowered.cycles = book.cycles.value_or(1);
  }

  const auto* start = std::get_if<Range<float>>(&book.start);
  lowered.whole_start = start == nullptr;
  lowered.start = start != nullptr ? scaled(*start, 1) : kernels::Uniform<float>{0, lowered.length};
  if (book.row) {
    lowered.plays_row = true;
    const int whole_rows = book.frames.value_or(book.columns * book.rows) / book.columns;
    const int* row = std::get_if<int>(&*book.row);
    lowered.row = row != nullptr ? kernels::Uniform<float>{static_cast<float>(*row), 0}
                                 : kernels::Uniform<float>{0, static_cast<float>(whole_rows)};
  }
  return lowered;
}

kernels::Style lower_style(Arena& arena, const Emitter& emitter, double steps_per_second) {
  const bool ages = std::isfinite(emitter.lifetime.max);
  kernels::Style style;
  style.color = {linear(emitter.color.min), linear(emitter.color.max) - linear(emitter.color.min)};
  style.color_varies = emitter.color.min != emitter.color.max;
  style.color_over_life =
      lower_curve(arena, emitter.color_over_life, ages, style.color_varies ? kernels::vec4(1) : style.color.low);
  style.color_by_speed = lower_curve(arena, emitter.color_by_speed, true, kernels::vec4(1));
  style.colors_by_speed = !emitter.color_by_speed.empty();
  style.inverse_peak_color = 1.0F / peak_color(emitter);
  style.size = scaled(emitter.size, 1);
  style.size_over_life = lower_curve(arena, emitter.size_over_life, ages, 1.0F);
  style.angle = scaled(emitter.angle, 1.0 / 360);
  style.spin = scaled(emitter.spin, 1 / (360 * steps_per_second));
  style.long_lived = emitter.lifetime.max * steps_per_second > kLongLifeSteps;
  if (emitter.flipbook) style.flipbook = lower_flipbook(*emitter.flipbook, steps_per_second);
  if (emitter.align == Align::velocity) style.axis = kernels::Style::Axis::velocity;
  if (emitter.align == Align::axis) style.axis = kernels::Style::Axis::fixed;
  if (emitter.mesh && emitter.align == Align::camera) {
    style.axis = emitter.axis ? kernels::Style::Axis::fixed : kernels::Style::Axis::random;
  }
  style.fixed_axis = unit(emitter.axis.value_or(vec3(0, 1, 0)));
  return style;
}

}  // namespace spindrift

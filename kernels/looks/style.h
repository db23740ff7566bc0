#pragma once

#include "kernels/looks/flipbook.h"

namespace spindrift::kernels {

struct Paint;

/// A curve is its first value plus one ramp for each later key, so that following it needs no search.
template <class T>
struct Curve {
  struct Ramp {
    T change;
    float start;
    float inverse_width;

    SPINDRIFT_PORTABLE auto add_to(const auto& value, auto at) const {
      return mul_add(change, saturate((at - start) * inverse_width), value);
    }
  };

  T first{1};
  Ramp first_ramp{};
  Span<const Ramp> later_ramps;
};

/// How particles look.
struct alignas(16) Style {
  enum class Axis : uint8_t { none, velocity, fixed, random };

  Uniform<vec4> color;  // linear
  vec4 inverse_peak_color{1};
  Curve<vec4> color_over_life;
  Curve<vec4> color_by_speed;
  Uniform<float> size;
  Curve<float> size_over_life;
  Uniform<float> angle;  // turns
  Uniform<float> spin;   // turns a step
  Flipbook flipbook;
  vec3 fixed_axis{};
  Axis axis = Axis::none;
  bool color_varies = false;  // if false, the colour is folded into `color_over_life`
  bool colors_by_speed = false;
  bool long_lived = false;  // ages need doubles
  uint32_t material = 0;
  const Paint* paint = nullptr;  // if the shape gives its colours
};

}  // namespace spindrift::kernels

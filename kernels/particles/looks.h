// Size, angle, colour and flipbook frames, worked out from a particle's id and age.
#pragma once

#include "kernels/particles/moment.h"

namespace spindrift::kernels {

struct Look {
  float age;  // steps
  float size;
  float angle;  // turns
  vec4 color;
  Frames frames;
};

class Stylist {
 public:
  SPINDRIFT_PORTABLE Stylist(const Site& site, Moment moment)
      : style_(site.emitter.style),
        paint_(site.paint),
        first_id_(site.chunk_number * kChunkSize),
        dice_(site.dice),
        moment_(moment) {}

  /// Gathers `finish(particle, life, look)` for each lane. It runs inside the last loop, so no look is stored.
  SPINDRIFT_PORTABLE auto map_looks(auto finish, const auto& particles, const auto& lives) const {
    const auto shares = map(
        [moment = moment_](const Life& life) { return saturate(age_of<float>(life, moment) / life.lifetime); }, lives);
    auto angles = rolled(style_.angle, Attribute::angle, lives);
    auto cursors = rolled(style_.flipbook.start, Attribute::start_frame, lives);
    if (style_.long_lived) {
      run_clocks<double>(particles, lives, shares, angles, cursors);
    } else {
      run_clocks<float>(particles, lives, shares, angles, cursors);
    }
    return map(
        [=, book = style_.flipbook, sizes = style_.size, dice = dice_, moment = moment_](
            const Particle& particle, const Life& life, float scale, float angle, vec4 color, float cursor) {
          Frames frames = book.frames_at(cursor);
          if (book.plays_row) book.move_to_row(frames, dice.roll(life.index(), Attribute::row));
          const float size = sizes.at(dice.roll(life.index(), Attribute::size)) * scale;
          return finish(particle, life, Look{age_of<float>(life, moment), size, angle, color, frames});
        },
        particles, lives, follow(style_.size_over_life, shares), angles, colors_of(particles, lives, shares), cursors);
  }

  /// What a sprite lines up with, or a mesh particle spins about.
  SPINDRIFT_PORTABLE auto axes(const auto& particles, const auto& lives) const {
    return map(
        [kind = style_.axis, fixed = style_.fixed_axis, dice = dice_](const Particle& particle, const Life& life) {
          if (kind != Style::Axis::random) return choose(kind == Style::Axis::velocity, particle.velocity, fixed);
          return on_sphere(dice.roll(life.index(), Attribute::spin_axis),
                           dice.roll(life.index(), Attribute::spin_axis, 1));
        },
        particles, lives);
  }

 private:
  template <class Real>
  SPINDRIFT_PORTABLE static Real age_of(const Life& life, Moment moment) {
    return static_cast<Real>(life.steps_until(moment.step)) + (life.lead() - moment.short_steps());
  }

  SPINDRIFT_PORTABLE auto rolled(Uniform<float> range, Attribute attribute, const auto& lives) const {
    if (range.width == 0) return map([range](const Life&) { return range.low; }, lives);
    return map([=, dice = dice_](const Life& life) { return range.at(dice.roll(life.index(), attribute)); }, lives);
  }

  template <class T>
  SPINDRIFT_PORTABLE static auto follow(const Curve<T>& curve, const auto& places) {
    auto values =
        map([first = curve.first, ramp = curve.first_ramp](float at) { return ramp.add_to(first, at); }, places);
    for (const auto ramp : curve.later_ramps)
      each([ramp](T& value, float at) { value = ramp.add_to(value, at); }, values, places);
    return values;
  }

  SPINDRIFT_PORTABLE auto colors_of(const auto& particles, const auto& lives, const auto& shares) const {
    auto colors = follow(style_.color_over_life, shares);
    if (style_.color_varies) {
      each([range = style_.color, dice = dice_](
               vec4& color, const Life& life) { color *= range.at(dice.roll(life.index(), Attribute::color)); },
           colors, lives);
    }
    if (paint_ != nullptr) {
      one_by_one(
          map([](const Life& life) { return int{life.present()}; }, lives),
          [&](vec4& color, const Life& life) { color *= paint_->at({dice_, first_id_, life.index()}); }, colors, lives);
    }
    if (style_.colors_by_speed) {
      each([](vec4& color, vec4 factor) { color *= factor; }, colors,
           follow(style_.color_by_speed,
                  map([](const Particle& particle) { return length(particle.velocity); }, particles)));
    }
    return colors;
  }

  /// Turns the starting angles and frames into the present ones.
  template <class Real>
  SPINDRIFT_PORTABLE void run_clocks(const auto& particles, const auto& lives, const auto& shares, auto& angles,
                                     auto& cursors) const {
    if (style_.spin.low != 0 || style_.spin.width != 0) {
      each(
          [spin = style_.spin, dice = dice_, moment = moment_](float& angle, const Life& life) {
            const Real turned = spin.at(dice.roll(life.index(), Attribute::spin)) * age_of<Real>(life, moment);
            angle += static_cast<float>(std::is_same_v<Real, float> ? turned : fraction_of(turned));
          },
          angles, lives);
    }
    const Flipbook book = style_.flipbook;
    if (book.whole_start) each([](float& cursor) { cursor = floorf(cursor); }, cursors);
    if (book.clock == Flipbook::Clock::cycles) {
      each([book](float& cursor, float share) { cursor = book.cursor_over_life(cursor, share); }, cursors, shares);
    } else if (book.clock == Flipbook::Clock::fps) {
      each([book, moment = moment_](
               float& cursor, const Life& life) { cursor = book.cursor_at_age(cursor, age_of<Real>(life, moment)); },
           cursors, lives);
    } else if (book.clock == Flipbook::Clock::speed) {
      each(
          [book](float& cursor, const Particle& particle) { cursor = book.cursor_at_speed(length(particle.velocity)); },
          cursors, particles);
    }
  }

  const Style& style_;
  const Paint* paint_;
  int64_t first_id_;
  Dice dice_;
  Moment moment_;
};

}  // namespace spindrift::kernels

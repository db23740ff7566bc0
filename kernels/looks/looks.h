// Size, angle, colour and flipbook frames, worked out from a particle's id and age.
#pragma once

#include "kernels/emission/paint.h"
#include "kernels/looks/style.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

struct Look {
  float age;  // steps
  float size;
  float angle;  // turns
  vec4 color;
  Frames frames;
};

/// With `Meshes`, particles may take the colour of the surface that they were born on.
template <bool Meshes>
class Looks {
 public:
  SPINDRIFT_PORTABLE Looks(const Style& style, Moment moment) : style_(style), moment_(moment) {}

  /// Returns `finish(particle, life, look)` for each lane. `finish` runs inside the last loop, so no Look is stored.
  SPINDRIFT_PORTABLE auto map_looks(auto finish, const auto& packet) const {
    const auto shares =
        map([moment = moment_](const Life& life) { return saturate(age_of<float>(life, moment) / life.lifetime); },
            packet.lives);
    auto angles = sampled_from(style_.angle, RandomStream::angle, packet);
    auto cursors = sampled_from(style_.flipbook.start, RandomStream::start_frame, packet);
    if (style_.long_lived) {
      run_clocks<double>(packet, shares, angles, cursors);
    } else {
      run_clocks<float>(packet, shares, angles, cursors);
    }
    return map(
        [=, book = style_.flipbook, sizes = style_.size, moment = moment_](const Particle& particle, const Life& life,
                                                                           RandomGenerator random, float scale,
                                                                           float angle, vec4 color, float cursor) {
          Frames frames = book.frames_at(cursor);
          if (book.plays_row) book.move_to_row(frames, random.uniform(RandomStream::row));
          const float size = sizes.at(random.uniform(RandomStream::size)) * scale;
          return finish(particle, life, Look{age_of<float>(life, moment), size, angle, color, frames});
        },
        packet.particles, packet.lives, packet.randoms, follow(style_.size_over_life, shares), angles,
        colors_of(packet, shares), cursors);
  }

  /// What a sprite lines up with, or a mesh particle spins about.
  SPINDRIFT_PORTABLE auto axes(const auto& packet) const {
    return map(
        [kind = style_.axis, fixed = style_.fixed_axis](const Particle& particle, RandomGenerator random) {
          if (kind != Style::Axis::random) return choose(kind == Style::Axis::velocity, particle.velocity, fixed);
          return on_sphere(random.uniform(RandomStream::spin_axis), random.uniform(RandomStream::spin_axis, 1));
        },
        packet.particles, packet.randoms);
  }

 private:
  template <class Real>
  SPINDRIFT_PORTABLE static Real age_of(const Life& life, Moment moment) {
    return static_cast<Real>(life.steps_until(moment.step)) + (life.lead() - moment.short_steps());
  }

  SPINDRIFT_PORTABLE static auto sampled_from(Uniform<float> range, RandomStream stream, const auto& packet) {
    if (range.width == 0) return map([range](RandomGenerator) { return range.low; }, packet.randoms);
    return map([=](RandomGenerator random) { return range.at(random.uniform(stream)); }, packet.randoms);
  }

  template <class T>
  SPINDRIFT_PORTABLE static auto follow(const Curve<T>& curve, const auto& places) {
    auto values =
        map([first = curve.first, ramp = curve.first_ramp](float at) { return ramp.add_to(first, at); }, places);
    for (const auto ramp : curve.later_ramps)
      each([ramp](T& value, float at) { value = ramp.add_to(value, at); }, values, places);
    return values;
  }

  SPINDRIFT_PORTABLE auto colors_of(const auto& packet, const auto& shares) const {
    auto colors = follow(style_.color_over_life, shares);
    if (style_.color_varies) {
      each([range = style_.color](vec4& color,
                                  RandomGenerator random) { color *= range.at(random.uniform(RandomStream::color)); },
           colors, packet.randoms);
    }
    if constexpr (Meshes) {
      if (style_.paint != nullptr) {
        one_by_one(
            map([](const Life& life) { return int{life.present()}; }, packet.lives),
            [&](vec4& color, const Life& life, IdBlock block, RandomGenerator random) {
              color *= style_.paint->at({random, block.id_at(life.index())});
            },
            colors, packet.lives, packet.blocks, packet.randoms);
      }
    }
    if (style_.colors_by_speed) {
      each([](vec4& color, vec4 factor) { color *= factor; }, colors,
           follow(style_.color_by_speed,
                  map([](const Particle& particle) { return length(particle.velocity); }, packet.particles)));
    }
    return colors;
  }

  /// Advances the starting angles and flipbook cursors to each particle's present age.
  template <class Real>
  SPINDRIFT_PORTABLE void run_clocks(const auto& packet, const auto& shares, auto& angles, auto& cursors) const {
    if (style_.spin.low != 0 || style_.spin.width != 0) {
      each(
          [spin = style_.spin, moment = moment_](float& angle, const Life& life, RandomGenerator random) {
            const Real turned = spin.at(random.uniform(RandomStream::spin)) * age_of<Real>(life, moment);
            angle += static_cast<float>(std::is_same_v<Real, float> ? turned : fraction_of(turned));
          },
          angles, packet.lives, packet.randoms);
    }
    const Flipbook book = style_.flipbook;
    if (book.whole_start) each([](float& cursor) { cursor = floorf(cursor); }, cursors);
    if (book.clock == Flipbook::Clock::cycles) {
      each([book](float& cursor, float share) { cursor = book.cursor_over_life(cursor, share); }, cursors, shares);
    } else if (book.clock == Flipbook::Clock::fps) {
      each([book, moment = moment_](
               float& cursor, const Life& life) { cursor = book.cursor_at_age(cursor, age_of<Real>(life, moment)); },
           cursors, packet.lives);
    } else if (book.clock == Flipbook::Clock::speed) {
      each(
          [book](float& cursor, const Particle& particle) { cursor = book.cursor_at_speed(length(particle.velocity)); },
          cursors, packet.particles);
    }
  }

  const Style& style_;
  Moment moment_;
};

}  // namespace spindrift::kernels

// Size, angle, colour and flipbook frames, worked out from a particle's id and age.
#pragma once

#include "kernels/emission/paint.h"
#include "kernels/looks/style.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

template <class Real>
struct LookOf {
  Real age;  // steps
  Real size;
  Real angle;  // turns
  Vec4<Real> color;
  FramesOf<Real> frames;
};
using Look = LookOf<float>;

/// With `Meshes`, particles may take the colour of the surface that they were born on.
template <bool Meshes>
class Looks {
 public:
  SPINDRIFT_PORTABLE Looks(const Style& style, Moment moment) : style_(style), moment_(moment) {}

  /// Returns `finish(particle, life, look)` for each lane. `finish` runs inside the last loop, so no Look is stored.
  SPINDRIFT_PORTABLE auto map_looks(auto finish, const auto& packet) const {
    const auto shares =
        map([moment = moment_](const auto& life) { return saturate(age_of<float>(life, moment) / life.lifetime); },
            packet.lives);
    auto angles = sampled_from(style_.angle, RandomStream::angle, packet);
    auto cursors = sampled_from(style_.flipbook.start, RandomStream::start_frame, packet);
    if (style_.long_lived) {
      run_clocks<double>(packet, shares, angles, cursors);
    } else {
      run_clocks<float>(packet, shares, angles, cursors);
    }
    return map(
        [=, book = style_.flipbook, sizes = style_.size, moment = moment_]<class Real>(
            const auto& particle, const auto& life, const auto& random, Real scale, Real angle, const auto& color,
            Real cursor) {
          FramesOf<Real> frames = book.frames_at(cursor);
          if (book.plays_row) book.move_to_row(frames, random.uniform(RandomStream::row));
          const Real size = sizes.at(random.uniform(RandomStream::size)) * scale;
          return finish(particle, life, LookOf<Real>{age_of<float>(life, moment), size, angle, color, frames});
        },
        packet.particles, packet.lives, packet.randoms, follow(style_.size_over_life, shares), angles,
        colors_of(packet, shares), cursors);
  }

  /// What a sprite lines up with, or a mesh particle spins about.
  SPINDRIFT_PORTABLE auto axes(const auto& packet) const {
    return map(
        [kind = style_.axis, fixed = style_.fixed_axis]<class Real>(const ParticleOf<Real>& particle,
                                                                    const auto& random) -> Vec3<Real> {
          if (kind == Style::Axis::velocity) return particle.velocity;
          if (kind != Style::Axis::random) return fixed;
          return on_sphere(random.uniform(RandomStream::spin_axis), random.uniform(RandomStream::spin_axis, 1));
        },
        packet.particles, packet.randoms);
  }

 private:
  template <class Precise>
  SPINDRIFT_PORTABLE static auto age_of(const auto& life, Moment moment) {
    return convert<Precise>(life.steps_until(moment.step)) + convert<Precise>(life.lead() - moment.short_steps());
  }

  SPINDRIFT_PORTABLE static auto sampled_from(Uniform<float> range, RandomStream stream, const auto& packet) {
    if (range.width == 0)
      return map([range]<class Real>(const RandomOf<Real>&) { return Real(range.low); }, packet.randoms);
    return map([=](const auto& random) { return range.at(random.uniform(stream)); }, packet.randoms);
  }

  template <class T>
  SPINDRIFT_PORTABLE static auto follow(const Curve<T>& curve, const auto& places) {
    auto values =
        map([first = curve.first, ramp = curve.first_ramp](auto at) { return ramp.add_to(first, at); }, places);
    for (const auto ramp : curve.later_ramps)
      each([ramp](auto& value, auto at) { value = ramp.add_to(value, at); }, values, places);
    return values;
  }

  SPINDRIFT_PORTABLE auto colors_of(const auto& packet, const auto& shares) const {
    auto colors = follow(style_.color_over_life, shares);
    if (style_.color_varies) {
      each([range = style_.color](auto& color,
                                  const auto& random) { color *= range.at(random.uniform(RandomStream::color)); },
           colors, packet.randoms);
    }
    if constexpr (Meshes) {
      if (style_.paint != nullptr) {
        one_by_one(
            map([](const auto& life) { return life.present(); }, packet.lives),
            [&](vec4& color, const Life& life, IdBlock block, RandomGenerator random) {
              color *= style_.paint->at({random, block.id_at(life.index())});
            },
            colors, packet.lives, packet.blocks, packet.randoms);
      }
    }
    if (style_.colors_by_speed) {
      each([](auto& color, const auto& factor) { color *= factor; }, colors,
           follow(style_.color_by_speed,
                  map([](const auto& particle) { return length(particle.velocity); }, packet.particles)));
    }
    return colors;
  }

  /// Advances the starting angles and flipbook cursors to each particle's present age.
  template <class Precise>
  SPINDRIFT_PORTABLE void run_clocks(const auto& packet, const auto& shares, auto& angles, auto& cursors) const {
    if (style_.spin.low != 0 || style_.spin.width != 0) {
      each(
          [spin = style_.spin, moment = moment_](auto& angle, const auto& life, const auto& random) {
            auto turned = convert<Precise>(spin.at(random.uniform(RandomStream::spin))) * age_of<Precise>(life, moment);
            if constexpr (std::is_same_v<Precise, double>) turned = fraction_of(turned);
            angle += convert<float>(turned);
          },
          angles, packet.lives, packet.randoms);
    }
    const Flipbook book = style_.flipbook;
    if (book.whole_start) each([](auto& cursor) { cursor = round_down(cursor); }, cursors);
    if (book.clock == Flipbook::Clock::cycles) {
      each([book](auto& cursor, auto share) { cursor = book.cursor_over_life(cursor, share); }, cursors, shares);
    } else if (book.clock == Flipbook::Clock::fps) {
      each(
          [book, moment = moment_](auto& cursor, const auto& life) {
            cursor = book.template cursor_at_age<Precise>(cursor, age_of<Precise>(life, moment));
          },
          cursors, packet.lives);
    } else if (book.clock == Flipbook::Clock::speed) {
      each([book](auto& cursor, const auto& particle) { cursor = book.cursor_at_speed(length(particle.velocity)); },
           cursors, packet.particles);
    }
  }

  const Style& style_;
  Moment moment_;
};

}  // namespace spindrift::kernels

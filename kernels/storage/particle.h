// What every particle has. Its lifetime, size, colour and frame are not stored: they follow from its id and age.
#pragma once

#include "kernels/device/columns.h"
#include "kernels/maths/clock.h"

namespace spindrift::kernels {

template <class Real>
struct ParticleOf {
  Vec3<Real> position;
  Vec3<Real> velocity;
};
using Particle = ParticleOf<float>;

/// A slot whose x is NaN holds no particle.
constexpr float kVacant = std::numeric_limits<float>::quiet_NaN();

template <class Real>
SPINDRIFT_PORTABLE Bool<Real> is_vacant(const ParticleOf<Real>& particle) {
  return particle.position.x != particle.position.x;
}
template <class Real>
SPINDRIFT_PORTABLE Bool<Real> is_finite(const ParticleOf<Real>& particle) {
  return dot_add(particle.position, vec3(0), dot(particle.velocity, vec3(0))) == 0;
}

/// Ids are dealt out in order of birth, and kChunkSize in a row are a block. In halves, since a column holds words.
template <class Real>
struct IdBlockOf {
  using Id = Like<Real, uint64_t>;

  Uint<Real> low;
  Uint<Real> high;

  SPINDRIFT_PORTABLE static IdBlockOf of(Id id) {
    return {convert<uint32_t>(id >> kChunkBits), convert<uint32_t>(id >> (32 + kChunkBits))};
  }
  SPINDRIFT_PORTABLE Id id_at(Uint<Real> index) const {
    return (convert<uint64_t>(high) << 32 | convert<uint64_t>(low)) << kChunkBits | convert<uint64_t>(index);
  }
};
using IdBlock = IdBlockOf<float>;

/// A particle's index in its block of ids, its birth time and its lifetime.
template <class Real>
struct LifeOf {
  static constexpr int kDelayShift = kChunkBits + kTickBits;
  /// If a chunk's births span at most this many steps, the tag holds the birth step and that column is not used.
  static constexpr uint32_t kDelays = 1U << (32 - kDelayShift);

  Uint<Real> tag;         // from the low bits up: index, lead, and steps since the chunk's first birth
  Uint<Real> birth_step;  // the low bits: only differences are used
  Real lifetime;          // in steps; minus infinity once killed, and for a lane with no particle

  SPINDRIFT_PORTABLE static LifeOf born(Uint<Real> index, Like<Real, Tick> tick) {
    const Like<Real, uint64_t> latest = convert<uint64_t>(tick) + (kTicksPerStep - 1);
    const Uint<Real> lead = ~convert<uint32_t>(latest) & uint32_t{kTicksPerStep - 1};
    return {index | lead << kChunkBits, convert<uint32_t>(latest >> kTickBits), 0};
  }

  /// The particle's place in its block of ids.
  SPINDRIFT_PORTABLE Uint<Real> index() const { return tag & (kChunkSize - 1); }
  /// The age at the end of the birth step.
  SPINDRIFT_PORTABLE Int<Real> lead_ticks() const {
    return convert<int32_t>((tag >> kChunkBits) & uint32_t{kTicksPerStep - 1});
  }
  SPINDRIFT_PORTABLE Real lead() const { return convert<float>(lead_ticks()) * kStepsPerTick; }
  SPINDRIFT_PORTABLE Int<Real> steps_until(Step step) const {
    return convert<int32_t>(static_cast<uint32_t>(step) - birth_step);
  }
  /// `near` is any step within 2^31 of the birth.
  SPINDRIFT_PORTABLE Tick birth(Step near) const { return end_of(near - steps_until(near)) - lead_ticks(); }
  /// The steps of life that are left at the end of `step`.
  SPINDRIFT_PORTABLE Real left_after(Step step) const {
    return (lifetime - lead()) - convert<float>(steps_until(step));
  }
  SPINDRIFT_PORTABLE Bool<Real> present() const { return lifetime > 0; }
};
using Life = LifeOf<float>;

/// The end of a step, or a time short of it.
struct Moment {
  Step step;
  int32_t short_ticks = 0;
  /// For the end of a substep, how far into the step that began.
  int32_t substep_start = -1;

  SPINDRIFT_PORTABLE Tick tick() const { return end_of(step) - short_ticks; }
  SPINDRIFT_PORTABLE float short_steps() const { return static_cast<float>(short_ticks) * kStepsPerTick; }
  SPINDRIFT_PORTABLE bool is_whole() const { return short_ticks == 0; }
  /// A partial step is only shown, and what happens in it must not be counted.
  SPINDRIFT_PORTABLE bool counts() const { return is_whole() || substep_start >= 0; }
  SPINDRIFT_PORTABLE auto outlived_by(const auto& life) const { return life.left_after(step) > -short_steps(); }

  /// How long before the end of the step the particle stops, at this moment or at its death. In steps.
  SPINDRIFT_PORTABLE auto idle_steps(const auto& life) const { return greater(short_steps(), -life.left_after(step)); }

  /// How much of the step, up to this moment, the particle is alive for.
  SPINDRIFT_PORTABLE auto share_lived(const auto& life, float at_most = 1) const {
    const auto age = convert<float>(life.steps_until(step)) + life.lead();
    return greater(lesser(age, at_most) - idle_steps(life), 0.0F);
  }
  SPINDRIFT_PORTABLE auto share_of_substep_lived(const auto& life) const {
    return share_lived(life, 1 - static_cast<float>(substep_start) * kStepsPerTick);
  }
};

}  // namespace spindrift::kernels

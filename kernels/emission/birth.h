// Starts particles, each at its own time and at the place where its emitter or parent then was.
#pragma once

#include "kernels/emission/birth_parameters.h"
#include "kernels/emission/birth_times.h"
#include "kernels/emission/shedding.h"

namespace spindrift::kernels {

template <class Real>
SPINDRIFT_PORTABLE ParticleOf<Real> into_world(const ParticleOf<Real>& local, const Pose& pose) {
  return {pose.position + pose.rotation.turn(local.position), pose.rotation.turn(local.velocity)};
}

SPINDRIFT_SELDOM Particle into_world_at(Particle local, const BirthParameters& parameters, Tick time) {
  const Pose pose = parameters.path.at(seconds_at(time, parameters.steps_per_second));
  Particle particle = into_world(local, pose);
  particle.velocity = mul_add(pose.velocity_at(particle.position), parameters.inherit_velocity, particle.velocity);
  return particle;
}

/// A stage. It fills the particles and lives of the lanes that are due, which have their ids, times and randoms, and
/// leaves the rest as they are.
template <bool Meshes>
struct GiveBirth {
  const BirthParameters& parameters;
  const Clock& clock;
  float step_seconds;
  bool has_parent;

  SPINDRIFT_PORTABLE void operator()(auto& packet) const {
    auto newborns = start_locally(packet);
    if (parameters.path.animated()) {
      one_by_one(
          are_due(packet.births),
          [&](Particle& newborn, const Birth& birth) { newborn = into_world_at(newborn, parameters, birth.time()); },
          newborns, std::as_const(packet.births));
    } else {
      each([pose = parameters.pose](auto& newborn) { newborn = into_world(newborn, pose); }, newborns);
    }
    if (has_parent) {
      each(
          [share = parameters.inherit_velocity](auto& newborn, const auto& parent) {
            newborn = {newborn.position + parent.position, mul_add(parent.velocity, share, newborn.velocity)};
          },
          newborns, packet.starts);
    }
    each(
        []<class Real>(ParticleOf<Real>& particle, LifeOf<Real>& life, const auto& newborn, const auto& birth) {
          // Turns -0 into +0 now. A step of no length would too, but whether one runs depends on how steps are grouped
          // into passes.
          const ParticleOf<Real> clean{newborn.position + 0.0F, newborn.velocity + 0.0F};
          particle = choose(birth.due != 0, clean, particle);
          life = choose(birth.due != 0, LifeOf<Real>::born(birth.index, birth.time()), life);
        },
        packet.particles, packet.lives, newborns, packet.births);
  }

 private:
  /// Position and velocity in the emitter's own frame.
  template <class Lanes>
  SPINDRIFT_PORTABLE auto start_locally(Packet<Lanes>& packet) const {
    using Real = typename Lanes::Real;
    auto spots = map([](const auto&) { return SpotOf<Real>{}; }, packet.births);
    parameters.shape.visit([&]<class Kind>(const Kind shape) {
      const auto pick = [=]<class Own>(SpotOf<Own>& spot, const auto& birth, const auto& block, const auto& random) {
        spot = shape.pick(ShapeRandomOf<Own>{random, block.id_at(birth.index)});
      };
      if constexpr (!requires { Kind::kLooksUp; }) {
        each(pick, spots, packet.births, packet.blocks, packet.randoms);
      } else if constexpr (Meshes || !std::is_same_v<Kind, PointsShape>) {
        one_by_one(are_due(packet.births), pick, spots, std::as_const(packet.births), std::as_const(packet.blocks),
                   std::as_const(packet.randoms));
      }
    });
    auto particles = map(
        [velocity = parameters.velocity](const auto& spot, const auto& random) {
          const auto share = [&](int axis) { return random.uniform(RandomStream::velocity, axis); };
          return ParticleOf<Real>{spot.position,
                                  velocity.low + velocity.width * Vec3<Real>(share(0), share(1), share(2))};
        },
        spots, packet.randoms);
    if (parameters.spread_cap > 0) {
      each(
          [cap = parameters.spread_cap](auto& particle, const auto& random) {
            particle.velocity = scatter(particle.velocity, cap, random.uniform(RandomStream::spread),
                                        random.uniform(RandomStream::spread, 1));
          },
          particles, packet.randoms);
    }
    if constexpr (Meshes) {
      if (parameters.shedding != nullptr) shed(packet.births, spots, particles);
    }
    if (parameters.radial_speed.low != 0 || parameters.radial_speed.width != 0) {
      each(
          [speed = parameters.radial_speed](auto& particle, const auto& spot, const auto& random) {
            const Real outward = speed.at(random.uniform(RandomStream::radial_speed));
            particle.velocity = mul_add(direction_of(spot.outward), outward, particle.velocity);
          },
          particles, spots, packet.randoms);
    }
    return particles;
  }

  /// Moves birth points from the mesh at rest to the deformed one, and cancels births where the surface is not being
  /// pulled or is already torn.
  SPINDRIFT_PORTABLE void shed(auto& births, auto& spots, auto& particles) const {
    one_by_one(
        are_due(births),
        [&](Birth& birth, Spot& spot, Particle& particle) {
          const Step row = step_holding(birth.time()) - clock.from - 1;
          const Shedding::Scrap scrap =
              parameters.shedding->scrap_at(spot.position, spot.outward, row, Life::born(0, birth.time()).lead());
          birth.due = scrap.is_loose;
          spot.outward = scrap.outward;
          particle = {scrap.position,
                      mul_add(scrap.step_travel, parameters.inherit_velocity / step_seconds, particle.velocity)};
        },
        births, spots, particles);
  }
};

}  // namespace spindrift::kernels

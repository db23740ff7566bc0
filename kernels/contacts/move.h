// The rest of a grain's substep: its neighbours' kick and the forces change its velocity, it moves by the new
// velocity, and it meets the colliders. It then takes a ticket for the next sort.
#pragma once

#include "kernels/contacts/home.h"
#include "kernels/particles/step.h"

namespace spindrift::kernels {

/// An item is `kGrains` places in the arrays.
struct MoveGrains {
  static constexpr int kGrains = 64;
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 128;

  Homes homes;
  const StepPlan* plan;
  Moment moment;
  float nudge;  // m, for grains at one point
  GrainArray sorted;
  TaggedArray kicks;
  Grid grid;  // with its total, and its counts cleared
  GrainArray moved;
  Tickets tickets;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const MoveGrains local = *this;  // or each store might change it
    const auto count = static_cast<int>(grid.total());
    for (int first = item * kGrains; first < (item + 1) * kGrains; first += Lanes::kWidth) {
      const auto places = Lanes::counting(first);
      if (first < count) {
        local.move(places, count);
      } else {
        each([&](int place) { local.tickets.entries[place] = Tickets::kNone; }, places);
      }
    }
  }

 private:
  SPINDRIFT_PORTABLE void move(const auto& places, int count) const {
    const Site site{*homes.emitter, *homes.progress, 0, 0, {}};
    auto sure_steps = map([&](int place) { return sorted.velocities[place].word; }, places);
    auto lives = lives_of(places, count, sure_steps);
    auto seconds = map([now = moment, whole = site.emitter.step_seconds](
                           const Life& life) { return now.share_of_substep_lived(life) * whole; },
                       lives);
    auto starts = map(
        [&](int place) { return Particle{sorted.positions[place].vector, sorted.velocities[place].vector}; }, places);
    auto particles = map(
        [&, flow = plan->flow](int place, const Particle& start, float time) {
          const Drift drift = flow.over(time);
          return Particle{start.position,
                          mul_add(start.velocity + kicks[place].vector, drift.velocity_kept, drift.velocity_gained)};
        },
        places, starts, seconds);
    const Stepper<Features::family> stepper{site};
    stepper.kick_all(*plan, particles, seconds);
    each(
        [](Particle& particle, float time) { particle.position = mul_add(particle.velocity, time, particle.position); },
        particles, seconds);
    one_by_one(
        map([&](int place) { return (kicks[place].word != 0) & (place < count); }, places),
        [&](Particle& particle, const GrainLife& life) { particle.position += way_out(life.slot) * nudge; }, particles,
        lives);
    stepper.finish(*plan, moment, true, particles, lives, seconds, starts);
    store(places, count, particles, lives, sure_steps);
  }

  /// Reading a life is slow, so it is left for the steps of a grain's birth and death, or for a parent's events.
  SPINDRIFT_PORTABLE auto lives_of(const auto& places, int count, auto& sure_steps) const {
    const auto step = static_cast<uint32_t>(moment.step);
    auto lives = map(
        [&](int place) {
          return GrainLife{{0, step - 2, place < count ? kInfinity : -kInfinity}, sorted.positions[place].word};
        },
        places);
    const auto in_doubt = map(
        [=, is_parent = homes.emitter->logs.size > 0](int place, uint32_t sure) {
          return (place < count) & (is_parent | (static_cast<int32_t>(step - sure) > 0));
        },
        places, sure_steps);
    one_by_one(
        in_doubt,
        [&](GrainLife& life, uint32_t& sure) {
          life = homes.life_of(life.slot);
          // The count of steps is a float, so a long life is looked at again before it can be out by one.
          const float left = life.left_after(moment.step) - lesser(life.lifetime * 0x1p-20F, 0x1p20F);
          if (moment.is_whole()) sure = step + static_cast<uint32_t>(clamped(left - 1, 0.0F, 0x1p20F));
        },
        lives, sure_steps);
    return lives;
  }

  SPINDRIFT_PORTABLE static vec3 way_out(uint32_t slot) {
    const Dice dice(slot, 0);
    return on_sphere(dice.roll(0, Attribute::shape), dice.roll(0, Attribute::shape, 1));
  }

  SPINDRIFT_PORTABLE void store(const auto& places, int count, const auto& particles, const auto& lives,
                                const auto& sure_steps) const {
    const auto stays = map(
        [&](int place, const Particle& particle, const GrainLife& life, uint32_t sure) {
          moved.positions.set(place, {particle.position, life.slot});
          moved.velocities.set(place, {particle.velocity, sure});
          const bool lives_on = life.present() & is_finite(particle);
          tickets.entries[place] = grid.entry_of(particle.position) | (lives_on ? 0 : Tickets::kNone);
          return int{lives_on};
        },
        places, particles, lives, sure_steps);
    one_by_one(
        stays, [&](int place) { tickets.ranks[place] = take_number(grid.starts[tickets.entries[place]]); }, places);
    one_by_one(
        map([=](int place, int flag) { return (place < count) & (flag == 0); }, places, stays),
        [&](const GrainLife& life) {
          homes.vacate(life.slot);
          if (life.present()) add_to_total(homes.progress->escaped, 1);
        },
        lives);
  }
};

}  // namespace spindrift::kernels

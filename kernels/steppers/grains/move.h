// The rest of a grain's substep: its neighbours' kick and the forces change its velocity, it moves by the new velocity,
// and it meets the colliders. It then takes its key and rank for the next sort.
#pragma once

#include "kernels/steppers/grains/slots.h"
#include "kernels/steppers/step.h"

namespace spindrift::kernels {

/// An item is `kGrains` places in the arrays. `Meshes` is as in Features, and without it a GPU spills no registers.
template <bool Meshes>
struct MoveGrains {
  static constexpr int kGrains = 64;
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 128;

  GrainSlots grain_slots;
  int row;  // of the pass
  Moment moment;
  float nudge;            // m, for grains at one point
  uint64_t nudge_period;  // in ids, after which its directions repeat
  CellArrays sorted;
  TaggedArray kicks;
  Grid grid;  // with its total, and its counts cleared
  CellArrays moved;
  CellKeys cell_keys;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const MoveGrains local = *this;  // or each store might change it
    const auto count = static_cast<int>(grid.total());
    for (int first = item * kGrains; first < (item + 1) * kGrains; first += Lanes::kWidth) {
      const auto places = Lanes::slots(first);
      if (first < count) {
        local.template move<Lanes>(places, count);
      } else {
        each([&](auto place) { store_run(local.cell_keys.keys, place, CellKeys::kNone); }, places);
      }
    }
  }

 private:
  template <class Lanes>
  SPINDRIFT_PORTABLE void move(const auto& places, int count) const {
    const Emitter& emitter = *grain_slots.emitter;
    const Environment& environment = emitter.environment;
    const auto slots = map([&](auto place) { return sorted.positions[place].word; }, places);
    auto sure_steps = map([&](auto place) { return sorted.velocities[place].word; }, places);
    Packet<Lanes> packet;
    read_lives(places, count, slots, sure_steps, packet);
    each(
        [&, now = moment, whole = emitter.step_seconds, flow = environment.flow.in_row(row)[0].flow](
            auto place, const auto& life, auto& time, auto& start, auto& particle) {
          time = now.share_of_substep_lived(life) * whole;
          start = {sorted.positions[place].vector, sorted.velocities[place].vector};
          const auto drift = flow.over(time);
          particle = {start.position,
                      mul_add(start.velocity + kicks[place].vector, drift.velocity_kept, drift.velocity_gained)};
        },
        places, packet.lives, packet.seconds, packet.starts, packet.particles);
    if (environment.kicks.size > 0) Lanes::call(ApplyForces{environment.kicks.in_row(row)}, packet);
    each([](auto& particle, auto time) { particle.position = mul_add(particle.velocity, time, particle.position); },
         packet.particles, packet.seconds);
    one_by_one(
        map([&](auto place) { return (kicks[place].word != 0) & (place < count); }, places),
        [&](Particle& particle, uint32_t slot) { particle.position += way_out(slot) * nudge; }, packet.particles,
        slots);
    GeneralSteps<true, compiles_in<Lanes>(Meshes)>{{emitter, &emitter.events, moment, 1, row, true, true}}.finish(
        row, moment, packet);
    store(places, count, slots, sure_steps, packet);
  }

  /// Reading a Life from the pool is slow, so it is done only near a grain's birth or death, or if the emitter has
  /// events.
  SPINDRIFT_PORTABLE void read_lives(const auto& places, int count, const auto& slots, auto& sure_steps,
                                     auto& packet) const {
    const Emitter& emitter = *grain_slots.emitter;
    const auto step = static_cast<uint32_t>(moment.step);
    const auto in_doubt = map(
        [=, has_events = emitter.events.any()](auto place, auto sure, auto& life) {
          life = {0, step - 2, choose(place < count, kInfinity, -kInfinity)};
          return (place < count) & (has_events | (convert<int32_t>(step - sure) > 0));
        },
        places, sure_steps, packet.lives);
    one_by_one(
        in_doubt,
        [&](uint32_t slot, uint32_t& sure, Life& life, IdBlock& block, EventCounts& counts) {
          const ChunkView home = grain_slots.chunk_of(slot);
          life = home.life_at(slot % kChunkSize);
          block = home.read<IdBlock>(kBlockColumn, slot % kChunkSize);
          life.lifetime = emitter.lifetime_from(RandomGenerator(emitter.key, block.id_at(life.index())));
          if (emitter.events.most_collisions > 0)
            counts.collisions = home.read<uint32_t>(emitter.events.collisions_column, slot % kChunkSize);
          // The count of steps is a float, so a long life is looked at again before it can be out by one.
          const float left = life.left_after(moment.step) - lesser(life.lifetime * 0x1p-20F, 0x1p20F);
          if (moment.is_whole()) sure = step + static_cast<uint32_t>(clamped(left - 1, 0.0F, 0x1p20F));
        },
        slots, sure_steps, packet.lives, packet.blocks, packet.events);
  }

  SPINDRIFT_SCALAR vec3 way_out(uint32_t slot) const {
    const RandomGenerator random(grain_slots.chunk_of(slot).id_at(slot % kChunkSize) % nudge_period, 0);
    return on_sphere(random.uniform(RandomStream::shape), random.uniform(RandomStream::shape, 1));
  }

  SPINDRIFT_PORTABLE void store(const auto& places, int count, const auto& slots, const auto& sure_steps,
                                const auto& packet) const {
    const auto stays = map(
        [&](auto place, auto slot, const auto& particle, const auto& life, auto sure) {
          moved.positions.set(place, {particle.position, slot});
          moved.velocities.set(place, {particle.velocity, sure});
          const auto lives_on = life.present() & is_finite(particle);
          store_run(cell_keys.keys, place, choose(lives_on, grid.entry_of(particle.position), CellKeys::kNone));
          return lives_on;
        },
        places, slots, packet.particles, packet.lives, sure_steps);
    one_by_one(
        stays, [&](int place) { cell_keys.ranks[place] = atomic_add(grid.starts[cell_keys.keys[place]], 1); }, places);
    if (const EventOutputs& events = grain_slots.emitter->events; events.most_collisions > 0) {
      one_by_one(
          stays,
          [&](uint32_t slot, EventCounts counts) {
            grain_slots.chunk_of(slot).write(events.collisions_column, slot % kChunkSize, counts.collisions);
          },
          slots, packet.events);
    }
    one_by_one(
        map([=](auto place, auto flag) { return (place < count) & !flag; }, places, stays),
        [&](uint32_t slot, const Life& life) {
          grain_slots.free(slot);
          if (life.present()) atomic_add(grain_slots.state->totals.escaped, 1);
        },
        slots, packet.lives);
  }
};

}  // namespace spindrift::kernels

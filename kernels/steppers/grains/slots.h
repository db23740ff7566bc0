// Moves grains between the order of cells and the emitter's dense pool. A grain keeps one slot there for life, its
// home. That holds its id, birth and attributes, and PublishGrains copies its position and velocity to it.
#pragma once

#include "kernels/emission/birth.h"
#include "kernels/neighbours/grid.h"
#include "kernels/steppers/emitter.h"

namespace spindrift::kernels {

struct GrainSlots {
  static constexpr uint32_t kNone = ~0U;

  const Emitter* emitter;
  EmitterState* state;   // its `stored` counts the free slots too
  uint32_t* free_slots;  // a stack
  int* free_count;

  SPINDRIFT_PORTABLE ChunkView chunk_of(uint32_t slot) const { return emitter->pool[slot / kChunkSize]; }

  /// No launch both takes and frees slots.
  SPINDRIFT_PORTABLE uint32_t take() const {
    const int top = atomic_add(*free_count, -1);
    if (top > 0) return free_slots[top - 1];
    atomic_add(*free_count, 1);
    const uint64_t slot = atomic_add(state->stored, 1);
    if (slot < uint64_t{kChunkSize} * emitter->pool.size) return static_cast<uint32_t>(slot);
    // Only a checkpoint that was altered leads here.
    atomic_add(state->stored, ~uint64_t{0});
    atomic_add(state->totals.escaped, 1);
    return kNone;
  }

  SPINDRIFT_PORTABLE void free(uint32_t slot) const {
    chunk_of(slot).write(0, slot % kChunkSize, float{kVacant});
    free_slots[atomic_add(*free_count, 1)] = slot;
  }
};

/// Adds the grains that are born in a substep to the end of the sorted ones, with no kick. An item is kChunkSize
/// births.
struct AdmitGrains {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 128;

  GrainSlots grain_slots;
  Grid grid;
  CellArrays sorted;
  TaggedArray kicks;
  Tick after;
  Tick until;
  /// The ids that are born. A sub-emitter's may be any of those in its queue.
  int64_t first_id;
  int64_t end_id;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const Emitter& emitter = *grain_slots.emitter;
    const bool is_child = emitter.source != nullptr;
    const int64_t start = (is_child ? 0 : first_id) + int64_t{item} * kChunkSize;
    const int64_t end = is_child ? static_cast<int64_t>(emitter.source->births()) : end_id;
    const auto count = static_cast<int>(clamped<int64_t>(end - start, 0, kChunkSize));
    for (int first = 0; first < count; first += Lanes::kWidth) {
      Packet<Lanes> packet{};
      each([=](auto& birth, auto index) { birth = {choose(index < count, 1, 0), convert<uint32_t>(index), 0, 0}; },
           packet.births, Lanes::slots(first));
      if (is_child) {
        fetch_children(*emitter.source, start, packet);
        one_by_one(
            are_due(packet.births), [&](Birth& birth) { birth.due = (birth.time() > after) & (birth.time() <= until); },
            packet.births);
      } else {
        number_births(start, packet);
        time_births(emitter.schedule, after + 1, until, packet);
      }
      if (any(are_due(packet.births))) admit(emitter, packet);
    }
  }

 private:
  template <class Lanes>
  SPINDRIFT_PORTABLE void admit(const Emitter& emitter, Packet<Lanes>& packet) const {
    each(
        [key = emitter.key](auto& random, const auto& block, const auto& birth) {
          random = RandomOf<typename Lanes::Real>(key, block.id_at(birth.index));
        },
        packet.randoms, packet.blocks, packet.births);
    Lanes::call(GiveBirth<true>{emitter.births, *grain_slots.state, emitter.step_seconds, emitter.source != nullptr},
                packet);
    int born = 0;
    one_by_one(
        are_due(packet.births),
        [&](const Particle& particle, const Life& life, IdBlock block) {
          const uint32_t slot = grain_slots.take();
          if (slot == GrainSlots::kNone) return;
          const ChunkView home = grain_slots.chunk_of(slot);
          home.write(kTagColumn, slot % kChunkSize, life.tag);
          home.write(kBirthStepColumn, slot % kChunkSize, life.birth_step);
          home.write(kBlockColumn, slot % kChunkSize, block);
          for (int column = kDenseColumns; column < emitter.pool.columns; ++column)
            home.write(column, slot % kChunkSize, emitter.pool.defaults[column - kDenseColumns]);
          const uint32_t place = atomic_add(grid.total(), 1);
          sorted.positions.set(place, {particle.position, slot});
          sorted.velocities.set(place, {particle.velocity, life.birth_step - 1});
          kicks.set(place, {});
          ++born;
        },
        std::as_const(packet.particles), std::as_const(packet.lives), std::as_const(packet.blocks));
    if (born > 0) atomic_add(grain_slots.state->totals.born, born);
  }
};

/// Copies grains to their homes. One item for each place in the arrays, which are as many as the pool's slots.
struct PublishGrains {
  CellArrays moved;
  CellKeys cell_keys;
  Pool pool;
  const EmitterState* state;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (item % kChunkSize == 0) {
      const int64_t left = static_cast<int64_t>(state->stored) - item;
      pool.headers[item / kChunkSize].used = static_cast<uint16_t>(clamped<int64_t>(left, 0, kChunkSize));
    }
    if (cell_keys.keys[item] == CellKeys::kNone) return;
    const Tagged position = moved.positions[item];
    pool[position.word / kChunkSize].write(0, position.word % kChunkSize,
                                           Particle{position.vector, moved.velocities[item].vector});
  }
};

/// The reverse, into an empty grid and with no free slots listed. One item for each slot.
struct RecallGrains {
  GrainSlots grain_slots;
  Grid grid;
  CellArrays moved;
  CellKeys cell_keys;
  uint32_t step;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (static_cast<uint64_t>(item) >= grain_slots.state->stored) return;
    const auto slot = static_cast<uint32_t>(item);
    const Particle particle = grain_slots.chunk_of(slot).particle_at(slot % kChunkSize);
    if (is_vacant(particle)) return grain_slots.free(slot);
    moved.positions.set(slot, {particle.position, slot});
    moved.velocities.set(slot, {particle.velocity, step});
    cell_keys.keys[slot] = grid.entry_of(particle.position);
    cell_keys.ranks[slot] = atomic_add(grid.starts[cell_keys.keys[slot]], 1);
  }
};

}  // namespace spindrift::kernels

// Moves grains between the order of cells and their homes, the slots of their ids in the emitter's ring. A home
// always has its grain's tag and birth step. It has the position and velocity once they are published.
#pragma once

#include "kernels/contacts/grid.h"
#include "kernels/particles/birth.h"

namespace spindrift::kernels {

/// A life that says whose it is, since the lanes of a tile of grains are from any chunks.
struct GrainLife : Life {
  uint32_t slot;
};

struct Homes {
  const Emitter* emitter;
  Progress* progress;
  Chunk* ring;

  SPINDRIFT_PORTABLE Site site_of(int64_t chunk_number) const {
    return {*emitter, *progress, chunk_number, static_cast<int>(chunk_number % emitter->ring),
            Dice(emitter->key, chunk_number * kChunkSize)};
  }

  SPINDRIFT_PORTABLE GrainLife life_of(uint32_t slot) const {
    const Chunk& chunk = ring[slot / kChunkSize];
    const uint32_t index = slot % kChunkSize;
    const int64_t number = progress->newest_chunk - progress->chunks_back(slot / kChunkSize, emitter->ring);
    const float lifetime =
        emitter->lifetime.at(Dice(emitter->key, number * kChunkSize).roll(index, Attribute::lifetime));
    return {{chunk.tags[0][index], chunk.birth_steps[0][index], lifetime}, slot};
  }

  SPINDRIFT_PORTABLE void vacate(uint32_t slot) const {
    ring[slot / kChunkSize].particles[0][slot % kChunkSize] = std::bit_cast<uint32_t>(float{kVacant});
  }
};

/// Adds the grains that are born in a substep to the end of the sorted ones, with no kick. An item is one chunk.
struct AdmitGrains {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 128;

  Homes homes;
  Grid grid;
  GrainArray sorted;
  TaggedArray kicks;
  Tick after;
  Tick until;
  /// The ids that are born. Any of a sub-emitter's may be, so its items go back from the newest chunk.
  int64_t first_id;
  int64_t end_id;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const Emitter& emitter = *homes.emitter;
    const bool is_child = emitter.has_parent();
    const int64_t number = is_child ? homes.progress->newest_chunk - item : first_id / kChunkSize + item;
    if (is_child && (number < 0 || !emitter.source.was_stirred(number, step_holding(until) - 1))) return;
    const Site site = homes.site_of(number);
    const int first_due = is_child ? 0 : index_in_chunk(first_id, number);
    const int end_due = is_child ? kChunkSize : index_in_chunk(end_id, number);
    for (int first = first_due / Lanes::kWidth * Lanes::kWidth; first < end_due; first += Lanes::kWidth) {
      auto births = map(
          [=](int index) {
            return Birth{(index >= first_due) & (index < end_due), static_cast<uint32_t>(index), 0, 0};
          },
          Lanes::slots(first));
      if (is_child) {
        time_children(site, after, until, births);
      } else {
        time_births(site, after + 1, until, births);
      }
      if (any(are_due(births))) admit(site, births);
    }
  }

 private:
  SPINDRIFT_PORTABLE void admit(const Site& site, auto& births) const {
    auto particles = map([](const Birth&) { return Particle{}; }, births);
    auto lives = map([](const Birth&) { return Life{}; }, births);
    give_birth<Features::family>(site, births, particles, lives);
    one_by_one(
        are_due(births),
        [&](const Particle& particle, const Life& life) {
          homes.ring[site.place].tags[0][life.index()] = life.tag;
          homes.ring[site.place].birth_steps[0][life.index()] = life.birth_step;
          const uint32_t place = take_number(grid.total());
          sorted.positions.set(place, {particle.position, static_cast<uint32_t>(site.slot_of(life))});
          sorted.velocities.set(place, {particle.velocity, life.birth_step - 1});
          kicks.set(place, {});
          if (site.emitter.has_parent()) add_to_total(site.progress.children_born, 1);
        },
        particles, lives);
  }
};

/// Copies grains to their homes. One item for each place in the arrays.
struct PublishGrains {
  GrainArray moved;
  Tickets tickets;
  Chunk* ring;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (tickets.entries[item] == Tickets::kNone) return;
    const Tagged position = moved.positions[item];
    const Particle particle{position.vector, moved.velocities[item].vector};
    Plane* planes = ring[position.word / kChunkSize].particles;
    for_each_word<Particle>([&](int word) { planes[word][position.word % kChunkSize] = word_of(particle, word); });
  }
};

/// The reverse, after a checkpoint, into an empty grid. One item for each slot.
struct RecallGrains {
  const Chunk* ring;
  Grid grid;
  GrainArray moved;
  Tickets tickets;
  uint32_t step;

  SPINDRIFT_PORTABLE void operator()(int64_t slot) const {
    const Particle particle = ring[slot / kChunkSize].particle_at(slot % kChunkSize);
    if (is_vacant(particle)) return;
    moved.positions.set(slot, {particle.position, static_cast<uint32_t>(slot)});
    moved.velocities.set(slot, {particle.velocity, step});
    tickets.entries[slot] = grid.entry_of(particle.position);
    tickets.ranks[slot] = take_number(grid.starts[tickets.entries[slot]]);
  }
};

}  // namespace spindrift::kernels

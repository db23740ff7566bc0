// Where an emitter's particles lie: in chunks, each with a column for every word of every attribute, packed to the
// front.
//
// In a ring, a chunk holds one block of ids, so no id is stored and the particles are in order. In a dense pool each
// particle has its id, and births fill whichever chunks have room, so a slot is used again as soon as it is free.
#pragma once

#include "kernels/storage/particle.h"

namespace spindrift::kernels {

// The first columns are the Particle's.
constexpr int kTagColumn = kWordsIn<Particle>;
constexpr int kBirthStepColumn = kTagColumn + 1;  // touched only in a chunk with wide births
constexpr int kRingColumns = kBirthStepColumn + 1;
constexpr int kBlockColumn = kRingColumns;
constexpr int kDenseColumns = kBlockColumn + kWordsIn<IdBlock>;

struct alignas(8) ChunkHeader {
  int64_t block;         // of its ids, in a ring
  uint32_t first_step;   // of the first birth
  uint16_t used;         // slots, from the front
  uint16_t shown;        // particles alive at the time last shown, which may be between steps
  uint16_t rewritten;    // slots whose id and birth the last pass rewrote; for `bench`
  bool has_wide_births;  // they span more than Life::kDelays steps

  SPINDRIFT_PORTABLE auto birth_step_in(Number auto tag) const { return first_step + (tag >> Life::kDelayShift); }
};

/// One chunk, for work on single slots.
struct ChunkView {
  const ChunkHeader& header;
  Column* columns;
  bool is_dense;

  template <class T>
  SPINDRIFT_PORTABLE T read(int column, int slot) const {
    return from_words<T>([&](int word) { return columns[column + word][slot]; });
  }
  template <class T>
  SPINDRIFT_PORTABLE void write(int column, int slot, const T& value) const {
    for_each_word<T>([&](int word) { columns[column + word][slot] = word_of(value, word); });
  }

  SPINDRIFT_PORTABLE Particle particle_at(int slot) const { return read<Particle>(0, slot); }
  SPINDRIFT_PORTABLE bool holds(int slot) const { return slot < header.used && !is_vacant(particle_at(slot)); }
  /// With no lifetime, which is not stored.
  SPINDRIFT_PORTABLE Life life_at(int slot) const {
    const uint32_t tag = columns[kTagColumn][slot];
    return {tag, header.has_wide_births ? columns[kBirthStepColumn][slot] : header.birth_step_in(tag), 0};
  }
  SPINDRIFT_PORTABLE uint64_t id_at(int slot) const {
    const IdBlock block = is_dense ? read<IdBlock>(kBlockColumn, slot) : IdBlock::of(header.block * kChunkSize);
    return block.id_at(columns[kTagColumn][slot] % kChunkSize);
  }
};

struct Pool {
  ChunkHeader* headers = nullptr;
  Column* ring = nullptr;           // all its chunks, end to end
  Column* const* chunks = nullptr;  // of a dense pool, which grows without moving them
  int size = 0;                     // in chunks
  int columns = 0;
  /// A dense chunk takes births only if it has no more particles than this, so that they come in full packets.
  int most_to_refill = 0;
  const uint32_t* defaults = nullptr;  // for a newborn, in each column from `first_attribute`

  SPINDRIFT_PORTABLE bool is_dense() const { return chunks != nullptr; }
  /// The first column of the attributes that not every emitter has.
  SPINDRIFT_PORTABLE int first_attribute() const { return is_dense() ? kDenseColumns : kRingColumns; }

  /// In this many dense chunks, every birth finds a slot: each chunk is either filled, or too full to take any.
  SPINDRIFT_PORTABLE int64_t chunks_for(uint64_t particles) const {
    return static_cast<int64_t>((particles + most_to_refill) / (most_to_refill + 1));
  }

  SPINDRIFT_PORTABLE ChunkView operator[](int64_t chunk) const {
    return {headers[chunk], is_dense() ? chunks[chunk] : ring + chunk * columns, is_dense()};
  }
};

/// One item for each chunk.
struct ClearChunks {
  Pool pool;

  SPINDRIFT_PORTABLE void operator()(int64_t chunk) const { pool.headers[chunk] = {-1, 0, 0, 0, 0, pool.is_dense()}; }
};

}  // namespace spindrift::kernels

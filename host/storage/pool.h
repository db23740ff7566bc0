#pragma once

#include <cmath>

#include "host/device/arena.h"
#include "host/storage/attributes.h"
#include "host/storage/saved.h"
#include "kernels/storage/pool.h"

namespace spindrift {

struct PoolFormat {
  bool is_dense = false;
  int most_to_refill = kernels::kChunkSize * 3 / 4;  // as in kernels::Pool
  AttributeList attributes;

  int columns() const { return (is_dense ? kernels::kDenseColumns : kernels::kRingColumns) + attributes.columns(); }
  size_t bytes_for(int64_t chunks) const {
    return chunks *
           (columns() * sizeof(kernels::Column) + sizeof(kernels::ChunkHeader) + (is_dense ? sizeof(void*) : 0));
  }
  /// In a dense pool. It takes a double, since a bound can be past any integer.
  double chunks_for(double particles) const { return std::max(std::ceil(particles / (most_to_refill + 1)), 1.0); }
};

/// Owns the memory of one emitter's particles. kernels/storage/pool.h says how they lie in it.
class Pool {
 public:
  Pool(kernels::Device& device, Arena& arena, const PoolFormat& format, int chunks);

  /// It changes when the pool grows.
  const kernels::Pool& view() const { return view_; }
  int chunks() const { return view_.size; }
  int64_t slots() const { return int64_t{chunks()} * kernels::kChunkSize; }

  void clear();
  /// For a dense pool. Its particles stay where they are.
  void grow_to(int chunks);

  /// `step` is the last whole one. These two wait for the device.
  void save(kernels::Step step, SavedEmitter& saved) const;
  /// Into a clear pool that has room for them.
  void restore(const SavedEmitter& saved);

 private:
  struct Slab {
    kernels::Buffer<kernels::Column> columns;
    int first_chunk;
    int chunks;
  };

  /// Chunks that lie side by side, few enough to cross to or from the host at once.
  struct Run {
    kernels::Column* columns;
    int first_chunk;
    int chunks;
  };

  std::vector<Run> runs() const;

  kernels::Device& device_;
  const PoolFormat& format_;
  std::vector<Slab> slabs_;
  kernels::Buffer<kernels::ChunkHeader> headers_;
  kernels::Buffer<kernels::Column*> table_;
  kernels::Pool view_;
};

}  // namespace spindrift

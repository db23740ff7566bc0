#pragma once

#include "host/steppers/layout.h"
#include "spindrift/frame.h"

namespace spindrift {

/// Where each emitter's draw records lie in a frame, and their ranks. It changes when a pool grows.
struct BatchLayout {
  BatchLayout(const Scene& scene, const Layout& layout, std::span<const int64_t> chunks);

  /// Whether a group's records lie in the order of their ranks, as those of rings do.
  bool is_in_order(const DrawGroup& group) const;
  /// The bits of a rank in its low word and its high one; none if the group is in order.
  std::array<int, 2> rank_bits_of(const DrawGroup& group) const;
  /// The ranks that a group's records can have.
  struct RankRange {
    uint64_t first;
    int64_t count;
  };
  /// Empty unless they are about as few as `records`, so that placing each record at its rank beats sorting by rank.
  std::optional<RankRange> compact_ranks_of(const DrawGroup& group, int64_t records) const;
  /// As in kernels::Ranks.
  std::vector<uint64_t> first_ranks() const;

  struct Entry {
    int64_t first_batch;
    int64_t batches;
    uint64_t first_rank;
    uint64_t ranks;
    bool is_dense;
  };

  FrameLayout frame;
  std::vector<Entry> emitters;
  int64_t batches = 0;
  int rank_bits = 0;
  int rank_words = 0;  // that are written; none if every pool is a ring
};

}  // namespace spindrift

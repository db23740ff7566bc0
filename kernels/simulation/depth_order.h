// Puts draw records in order from far to near. Those at one depth go by rank, so they never swap places.
#pragma once

#include "kernels/looks/records.h"

namespace spindrift::kernels {

/// The key of a slot with nothing to draw. It sorts last.
constexpr uint32_t kUnseen = ~0U;

/// A sort key that puts far before near.
SPINDRIFT_PORTABLE uint32_t depth_key(float distance) {
  const auto bits = std::bit_cast<uint32_t>(distance + 0.0F);
  // Positive floats order as their bits do, and negative ones the other way.
  return lesser(bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFFU, kUnseen - 1);
}

/// The words of a sort key, from the least significant. Records that lie in order of rank need only the last.
enum SortWord : uint8_t { kLowRankWord, kHighRankWord, kDepthWord };

/// `slot` is counted over all batches.
SPINDRIFT_PORTABLE uint32_t rank_word(const Ranks& ranks, int64_t slot, int word) {
  return static_cast<uint32_t>(ranks.of(slot / kChunkSize, slot % kChunkSize) >> (32 * word));
}

/// One item for each slot of some batches.
struct MakeSortKeys {
  Batches batches;
  Ranks ranks;
  int64_t first_batch;  // where `batches` starts among the batches of `ranks`
  vec3 eye;
  vec3 forward;
  int word;
  bool is_first;  // if false, `slots` is already sorted by the earlier words
  uint32_t* keys;
  uint32_t* slots;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (is_first) slots[item] = static_cast<uint32_t>(item);
    const int64_t source = is_first ? item : slots[item];
    if (word == kDepthWord) {
      keys[item] = is_seen(source) ? depth_key_of(source) : kUnseen;
    } else {
      keys[item] = is_seen(source) ? rank_word(ranks, first_batch * kChunkSize + source, word) : 0;
    }
  }

  SPINDRIFT_PORTABLE bool is_seen(int64_t slot) const {
    return slot % kChunkSize < batches.count(slot / kChunkSize) && !is_gap(word_at(slot, kSizeAnglePlane));
  }
  SPINDRIFT_PORTABLE uint32_t depth_key_of(int64_t slot) const {
    return depth_key(dot(from_words<vec3>([&](int axis) { return word_at(slot, axis); }) - eye, forward));
  }
  SPINDRIFT_PORTABLE uint32_t word_at(int64_t slot, int plane) const {
    return batches.planes_of(slot / kChunkSize)[plane][slot % kChunkSize];
  }
};

/// In place of sorting by rank: it puts each record's depth key at its rank, among keys that are all kUnseen.
struct PlaceSortKeys {
  MakeSortKeys maker;
  uint64_t first_rank;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (!maker.is_seen(item)) return;
    const uint64_t place = maker.ranks.of(maker.first_batch + item / kChunkSize, item % kChunkSize) - first_rank;
    maker.keys[place] = maker.depth_key_of(item);
    maker.slots[place] = static_cast<uint32_t>(item);
  }
};

/// One item for each sorted slot. It fills the batches from the front.
struct GatherRecords {
  Batches from;
  Batches to;
  const uint32_t* keys;
  const uint32_t* slots;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const auto slot = static_cast<int>(item % kChunkSize);
    if (keys[item] == kUnseen) {
      if (slot == 0) to.count(item / kChunkSize) = 0;
      return;
    }
    if (slot == kChunkSize - 1 || keys[item + 1] == kUnseen) to.count(item / kChunkSize) = slot + 1;
    const uint32_t source = slots[item];
    for (int plane = 0; plane < from.planes; ++plane) {
      to.planes_of(item / kChunkSize)[plane][slot] = from.planes_of(source / kChunkSize)[plane][source % kChunkSize];
    }
  }
};

}  // namespace spindrift::kernels

// Puts draw records in order from far to near. The sort is stable and batches lie in the order of emitter
// name and id, so sprites at one depth never swap places.
#pragma once

#include "kernels/particles/records.h"

namespace spindrift::kernels {

/// The key of a slot with nothing to draw. It sorts last.
constexpr uint32_t kUnseen = ~0U;

/// Rises as the distance falls.
SPINDRIFT_PORTABLE uint32_t depth_key(float distance) {
  const auto bits = std::bit_cast<uint32_t>(distance + 0.0F);
  // Positive floats order as their bits do, and negative ones the other way.
  return lesser(bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFFU, kUnseen - 1);
}

/// One item for each slot of the batches.
struct MakeDepthKeys {
  Batches batches;
  vec3 eye;
  vec3 forward;
  uint32_t* keys;
  uint32_t* slots;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const auto slot = static_cast<uint32_t>(item % kChunkSize);
    uint32_t key = kUnseen;
    const Plane* planes = batches.planes_of(item / kChunkSize);
    if (slot < batches.count(item / kChunkSize) && planes[DrawRecord::kSizePlane][slot] >> 16 != 0) {
      const vec3 position = from_words<vec3>([&](int word) { return planes[word][slot]; });
      key = depth_key(dot(position - eye, forward));
    }
    keys[item] = key;
    slots[item] = static_cast<uint32_t>(item);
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

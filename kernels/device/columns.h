// A chunk is the unit of work of `for_each_chunk`: 256 items, stored as columns of 32-bit words. It is processed one
// packet (a warp's or a SIMD loop's worth of items) at a time.
#pragma once

#include <cstdint>

namespace spindrift::kernels {

constexpr int kChunkBits = 8;
constexpr int kChunkSize = 1 << kChunkBits;

/// One 32-bit word for each slot of a chunk.
using Column = uint32_t[kChunkSize];

/// Where a packet lies in its chunk.
struct PacketRange {
  int first;
  int end;  // one past the chunk's last slot in use
};

}  // namespace spindrift::kernels

// What a simulation writes for a renderer. docs/architecture.md gives the layout of each word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "spindrift/values.h"

namespace spindrift {

/// A run of batches of draw records that one draw call covers.
struct DrawGroup {
  int64_t first_batch = 0;
  int64_t batches = 0;
  bool sorted = false;  // from far to near
};

/// A batch is `header_words`, of which the first is its count, and then `planes` arrays of `batch_size` words.
struct FrameLayout {
  int batch_size = 0;
  int header_words = 0;
  int planes = 0;
  DrawGroup sprites;
  size_t bytes = 0;

  size_t batch_bytes() const { return sizeof(uint32_t) * (header_words + static_cast<size_t>(planes) * batch_size); }
};

struct FrameTarget {
  static constexpr size_t kAlignment = 64;

  std::span<std::byte> memory;  // on the simulation's device
  vec3 eye{0};                  // for the order of depth
  vec3 forward{0, 0, -1};
};

}  // namespace spindrift

// A bounding-volume hierarchy of any items, which lie in the order of its leaves.
//
// The tree is complete and stored as a heap, so the next node to visit follows from the number of the last. A
// walk then needs no stack, which on a GPU would be in slow memory.
#pragma once

#include "kernels/geometry/box.h"

namespace spindrift::kernels {

struct BoxTree {
  const Box* boxes = nullptr;  // the root is 1, and the children of n are 2n and 2n + 1
  uint32_t count = 0;
  int depth = 0;

  SPINDRIFT_PORTABLE uint32_t leaves() const { return 1U << depth; }
  /// The leaves share the items evenly.
  SPINDRIFT_PORTABLE uint32_t first_item_of(uint32_t leaf) const {
    return static_cast<uint32_t>(uint64_t{count} * leaf >> depth);
  }

  /// Calls `visit(item)` for each item of the leaves that are reached through nodes that pass `enters`, until it
  /// returns false.
  SPINDRIFT_PORTABLE void walk(auto enters, auto visit) const {
    uint32_t node = 1;
    do {
      if (!enters(node)) {
        node = next_after(node);
      } else if (node < leaves()) {
        node *= 2;
      } else {
        for (uint32_t item = first_item_of(node - leaves()); item < first_item_of(node + 1 - leaves()); ++item) {
          if (!visit(item)) return;
        }
        node = next_after(node);
      }
    } while (node != 1);
  }

 private:
  /// The next node in depth-first order that is not under this one, or the root when the walk is over.
  SPINDRIFT_PORTABLE static uint32_t next_after(uint32_t node) {
#ifdef __CUDA_ARCH__
    return (node + 1) >> (__ffs(node + 1) - 1);
#else
    return (node + 1) >> __builtin_ctz(node + 1);
#endif
  }
};

}  // namespace spindrift::kernels

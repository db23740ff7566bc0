#pragma once

#include "kernels/maths/portable.h"

namespace spindrift::kernels {

/// Writes one value to device memory; launch it with one item. The value is a kernel argument because a copy from the
/// host may block.
template <class T>
struct Store {
  T* to;
  T value;

  SPINDRIFT_PORTABLE void operator()(int64_t /*item*/) const { *to = value; }
};

}  // namespace spindrift::kernels

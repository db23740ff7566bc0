// Counters and lists that many threads add to, and that nothing reads until the launch has ended. Use these only in a
// launch over chunks.
//
// A GPU's atomics are cheap. On a CPU each one moves a cache line between cores, so a thread gathers what it adds, and
// hands that over in bulk.
#pragma once

#include "kernels/maths/portable.h"

namespace spindrift::kernels {

namespace cpu {
void add_later(uint64_t& total, uint64_t amount);
void append_later(void* list, uint32_t& count, uint32_t capacity, const void* entry, size_t bytes);
/// Hands over all that this thread has gathered.
void flush_deferred();
}  // namespace cpu

SPINDRIFT_PORTABLE void deferred_add(uint64_t& total, uint64_t amount) {
#ifdef __CUDA_ARCH__
  atomic_add(total, amount);
#else
  cpu::add_later(total, amount);
#endif
}

/// Entries come in any order. Those past `capacity` are counted, and left out.
template <class T>
SPINDRIFT_PORTABLE void deferred_append(T* list, uint32_t& count, uint32_t capacity, const T& entry) {
#ifdef __CUDA_ARCH__
  if (const uint32_t place = atomic_add(count, 1); place < capacity) list[place] = entry;
#else
  cpu::append_later(list, count, capacity, &entry, sizeof(T));
#endif
}

}  // namespace spindrift::kernels

#include "kernels/device/deferred.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace spindrift::kernels::cpu {
namespace {

struct PendingSum {
  uint64_t* counter;
  uint64_t amount;

  void flush() {
    if (amount != 0) atomic_add(*counter, amount);
    amount = 0;
  }
};

struct PendingEntries {
  uint32_t* counter;
  std::byte* list;
  uint32_t capacity;
  uint32_t held;
  size_t entry_bytes;
  std::array<std::byte, 4096> entries;

  void flush() {
    if (held == 0) return;
    const uint32_t first = std::min(atomic_add(*counter, held), capacity);
    std::memcpy(list + first * entry_bytes, entries.data(), std::min(held, capacity - first) * entry_bytes);
    held = 0;
  }
};

/// What a thread holds for the few counters that it has used last.
template <class Pending>
struct Recent {
  std::array<Pending, 4> all;
  size_t evictions;

  Pending& of(decltype(Pending::counter) counter) {
    if (const auto found = std::ranges::find(all, counter, &Pending::counter); found != all.end()) return *found;
    Pending& oldest = all[evictions++ % all.size()];
    oldest.flush();
    oldest.counter = counter;
    return oldest;
  }
};

thread_local Recent<PendingSum> sums;
thread_local Recent<PendingEntries> lists;

}  // namespace

void add_later(uint64_t& total, uint64_t amount) { sums.of(&total).amount += amount; }

void append_later(void* list, uint32_t& count, uint32_t capacity, const void* entry, size_t bytes) {
  PendingEntries& pending = lists.of(&count);
  if ((pending.held + 1) * bytes > pending.entries.size()) pending.flush();
  pending.list = static_cast<std::byte*>(list);
  pending.capacity = capacity;
  pending.entry_bytes = bytes;
  std::memcpy(&pending.entries[pending.held++ * bytes], entry, bytes);
}

void flush_deferred() {
  for (PendingSum& pending : sums.all) pending.flush();
  for (PendingEntries& pending : lists.all) pending.flush();
}

}  // namespace spindrift::kernels::cpu

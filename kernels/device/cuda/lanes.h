// A packet on the GPU: one warp, with a few lanes in each thread's registers. A warp has a
// chunk to itself, so it never waits for another. kernels/device/cpu/lanes.h describes each operation.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <new>
#include <type_traits>

#define SPINDRIFT_DEVICE __device__ __forceinline__

#include "kernels/device/columns.h"
#include "kernels/maths/words.h"

namespace spindrift::kernels::cuda {

constexpr int kWarp = 32;
constexpr int kWarpsInBlock = 4;
constexpr int kSectorWords = 8;  // a 32-byte sector: writing less of one costs a read
constexpr uint32_t kWholeWarp = ~0U;

template <class T, int Count>
struct Varying {
  T lanes[Count];
};

template <class First, class... Rest>
constexpr int kLanesIn = std::extent_v<decltype(std::remove_cvref_t<First>::lanes)>;

template <class Action, class... Values>
SPINDRIFT_DEVICE void each(Action action, Values&&... values) {
#pragma unroll
  for (int lane = 0; lane < kLanesIn<Values...>; ++lane) action(values.lanes[lane]...);
}

template <class Action, class... Values>
SPINDRIFT_DEVICE void each_of_first(int /*count*/, Action action, Values&&... values) {
  each(action, values...);
}

template <class Action, class... Values>
SPINDRIFT_DEVICE auto map(Action action, Values&&... values) {
  Varying<decltype(action(values.lanes[0]...)), kLanesIn<Values...>> results;
#pragma unroll
  for (int lane = 0; lane < kLanesIn<Values...>; ++lane) results.lanes[lane] = action(values.lanes[lane]...);
  return results;
}

template <class Flag, int Count>
SPINDRIFT_DEVICE bool any(const Varying<Flag, Count>& flags) {
  int found = 0;
  each([&](int flag) { found |= flag; }, flags);
  return found != 0;
}

template <class Point, class... Values>
SPINDRIFT_DEVICE Point fold(auto join, Point total, const Values&... points) {
  (each([&](const Point& next) { total = next.with(total, join); }, points), ...);
  return total;
}

/// A copy of a lane whose index is known only at run time, written back on destruction. Registers cannot be indexed, so
/// it is picked with selects.
template <class Values>
struct Picked {
  Values& values;
  int chosen;
  std::remove_cvref_t<decltype(values.lanes[0])> value = values.lanes[0];

  SPINDRIFT_DEVICE auto& operator*() {
#pragma unroll
    for (int lane = 1; lane < kLanesIn<Values>; ++lane) value = choose(lane == chosen, values.lanes[lane], value);
    return value;
  }
  SPINDRIFT_DEVICE ~Picked() {
    if constexpr (!std::is_const_v<Values>) {
#pragma unroll
      for (int lane = 0; lane < kLanesIn<Values>; ++lane)
        values.lanes[lane] = choose(lane == chosen, value, values.lanes[lane]);
    }
  }
};

/// Each thread loops over its own flagged lanes, so a few lanes scattered across the warp take a single iteration.
template <class Flag, int Count, class Action, class... Values>
SPINDRIFT_DEVICE void one_by_one(const Varying<Flag, Count>& flags, Action action, Values&... values) {
  int left = 0;
#pragma unroll
  for (int lane = 0; lane < Count; ++lane) left |= flags.lanes[lane] != 0 ? 1 << lane : 0;
#pragma unroll 1
  for (; left != 0; left &= left - 1) action(*Picked<Values>{values, Count == 2 ? ~left & 1 : __ffs(left) - 1}...);
}

/// Runs one lane at a time, so that a rarely taken path needs registers for only one lane.
template <class Flag, int Count, class Action, class... Values>
SPINDRIFT_DEVICE void where(const Varying<Flag, Count>& flags, Action action, Values&... values) {
  one_by_one(flags, [&](auto&... lane) { action(true, lane...); }, values...);
}

template <int Count>
struct Packing {
  Varying<int, Count> slots;  // negative for a lane that is left out
  int end_slot;

  SPINDRIFT_DEVICE int end() const { return end_slot; }

  template <class T>
  SPINDRIFT_DEVICE void store(Column* columns, const Varying<T, Count>& values) const {
    each(
        [&](int slot, const T& value) {
          if (slot >= 0) for_each_word<T>([&](int word) { columns[word][slot] = word_of(value, word); });
        },
        slots, values);
  }
};

template <int Count>
struct Lanes {
  static constexpr int kWidth = kWarp * Count;
  static constexpr bool kRunsInOrder = false;
  static constexpr bool kInlinesStages = true;

  using Real = float;
  template <class T>
  using Of = Varying<T, Count>;

  SPINDRIFT_DEVICE static void call(const auto& stage, auto& packet) { stage(packet); }
  SPINDRIFT_DEVICE static bool vote(const auto& flags) { return __any_sync(kWholeWarp, any(flags)) != 0; }
  /// Bit j of thread i becomes bit i of thread j.
  SPINDRIFT_DEVICE static uint32_t transposed(uint32_t bits) {
#pragma unroll
    for (int stride = kWarp / 2; stride > 0; stride /= 2) {
      const uint32_t low = ~0U / ((1U << stride) + 1);  // the places whose number lacks that bit
      const uint32_t other = __shfl_xor_sync(kWholeWarp, bits, stride);
      bits = (threadIdx.x & stride) != 0 ? (bits & ~low) | (other >> stride & low)
                                         : (bits & low) | (other << stride & ~low);
    }
    return bits;
  }
  SPINDRIFT_DEVICE static uint32_t sum(uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(kWholeWarp, value);
#else
    for (int stride = kWarp / 2; stride > 0; stride /= 2) value += __shfl_xor_sync(kWholeWarp, value, stride);
    return value;
#endif
  }
  SPINDRIFT_DEVICE static void converge() { __syncwarp(); }

  SPINDRIFT_DEVICE static int thread() { return static_cast<int>(threadIdx.x % kWarp); }
  SPINDRIFT_DEVICE static bool leads() { return thread() == 0; }

  /// Keeps warp-uniform state in shared memory, where it would otherwise fill a third of each thread's registers.
  SPINDRIFT_DEVICE static void with_shared(auto make, auto use) {
    using Shared = decltype(make());
    __shared__ __align__(16) std::byte storage[kWarpsInBlock][(sizeof(Shared) + 15) / 16 * 16];
    void* place = storage[threadIdx.x / kWarp];
    if (leads()) new (place) Shared(make());
    __syncwarp();
    use(*static_cast<Shared*>(place));
    __pipeline_wait_prior(0);  // no copy may outlive the shared memory that it lands in
  }
  SPINDRIFT_DEVICE static void once(auto change) {
    __syncwarp();
    if (leads()) change();
    __syncwarp();
  }

  SPINDRIFT_DEVICE static Varying<int, Count> slots(int first) {
    Varying<int, Count> numbers;
#pragma unroll
    for (int lane = 0; lane < Count; ++lane) numbers.lanes[lane] = first + lane * kWarp + thread();
    return numbers;
  }

  template <class T>
  SPINDRIFT_DEVICE static Varying<T, Count> load(const Column* columns, int first) {
    return map([&](int slot) { return from_words<T>([&](int word) { return columns[word][slot]; }); }, slots(first));
  }

  template <int Columns>
  SPINDRIFT_DEVICE static void prefetch(const Column* columns, const void* other) {
    constexpr int kPieces = 4;  // of 64 bytes, in each column
    static_assert(Columns * kPieces < kWarp);
    const int column = thread() / kPieces;
    const void* piece = column < Columns ? &columns[column][thread() % kPieces * 16] : other;
    asm volatile("prefetch.global.L2 [%0];" ::"l"(piece));
  }

  /// Starts an asynchronous copy of a packet to shared memory. It overlaps work on the previous packet, and uses no
  /// registers.
  template <int Columns>
  SPINDRIFT_DEVICE static void request(const Column* columns, int first, int used) {
    if (first == 0) __pipeline_wait_prior(0);  // an earlier request may have had no `take`
    constexpr int kPieces = kWidth / 4;        // of 16 bytes, in each column
    const int word = thread() % kPieces * 4;
    if (first + word < used) {
#pragma unroll
      for (int round = 0; round < Columns; round += kWarp / kPieces) {
        const int column = round + thread() / kPieces;
        if (column < Columns)
          __pipeline_memcpy_async(&staging<Columns>()[column][word], &columns[column][first + word], 16);
      }
    }
    __pipeline_commit();
  }

  template <class... T>
  SPINDRIFT_DEVICE static void take(const Column* columns, const Column* /*next*/, int first, int used,
                                    Varying<T, Count>&... values) {
    constexpr int kColumns = (kWordsIn<T> + ...);
    __pipeline_wait_prior(0);
    __syncwarp();
    each(
        [](int lane, T&... value) {
          int column = 0;
          ((value = from_words<T>([&](int /*word*/) { return staging<kColumns>()[column++][lane]; })), ...);
        },
        slots(0), values...);
    __syncwarp();
    request<kColumns>(columns, first + kWidth, used);
  }

  SPINDRIFT_DEVICE static void fetch_ahead(const Column* /*next*/, int /*columns*/, int /*first*/) {}

  template <class T>
  SPINDRIFT_DEVICE static void stream(Column* columns, PacketRange range, const Varying<T, Count>& values) {
    each(
        [&](int slot, const T& value) {
          if (slot / kSectorWords * kSectorWords >= range.end) return;
          for_each_word<T>([&](int word) { __stcs(columns[word] + slot, word_of(value, word)); });
        },
        slots(range.first), values);
  }

  SPINDRIFT_DEVICE static Packing<Count> pack(const auto& flags, int start) {
    __syncwarp();  // every `load` of the packet comes before the first write over it
    const uint32_t earlier = (1U << thread()) - 1;
    const auto slots = map(
        [&](int flag) {
          const uint32_t chosen = __ballot_sync(kWholeWarp, flag);
          const int slot = start + __popc(chosen & earlier);
          start += __popc(chosen);
          return flag != 0 ? slot : -1;
        },
        flags);
    return {slots, start};
  }
  SPINDRIFT_DEVICE static Packing<Count> in_place(int first) { return {slots(first), first + kWidth}; }

 private:
  template <int Columns>
  SPINDRIFT_DEVICE static auto& staging() {
    __shared__ __align__(16) uint32_t packets[kWarpsInBlock][Columns][kWidth];
    return packets[threadIdx.x / kWarp];
  }
};

}  // namespace spindrift::kernels::cuda

// A tile of particles on the GPU: one warp, with a few particles in each thread's registers. A warp has a
// chunk to itself, so it never waits for another. kernels/cpu/lanes.h describes each operation.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <new>
#include <type_traits>

#include "kernels/particles/chunk.h"
#include "kernels/words.h"

#define SPINDRIFT_DEVICE __device__ __forceinline__

namespace spindrift::kernels::cuda {

constexpr int kWarp = 32;
constexpr int kWarpsInBlock = 4;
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
SPINDRIFT_DEVICE auto map(Action action, Values&&... values) {
  Varying<decltype(action(values.lanes[0]...)), kLanesIn<Values...>> results;
#pragma unroll
  for (int lane = 0; lane < kLanesIn<Values...>; ++lane) results.lanes[lane] = action(values.lanes[lane]...);
  return results;
}

template <int Count>
SPINDRIFT_DEVICE bool any(const Varying<int, Count>& flags) {
  int found = 0;
  each([&](int flag) { found |= flag; }, flags);
  return found != 0;
}

template <int Count, class Action, class... Values>
SPINDRIFT_DEVICE void one_by_one(const Varying<int, Count>& flags, Action action, Values&... values) {
#pragma unroll
  for (int lane = 0; lane < Count; ++lane) {
    if (flags.lanes[lane] != 0) action(values.lanes[lane]...);
  }
}

template <int Count, class Action, class... Values>
SPINDRIFT_DEVICE void each_flagged(const Varying<int, Count>& flags, Action action, Values&... values) {
  one_by_one(flags, action, values...);
}

/// One lane as a group of its own, put back when the call ends.
template <class T>
struct Single {
  T& home;
  Varying<std::remove_const_t<T>, 1> group{{home}};

  SPINDRIFT_DEVICE auto& operator*() { return group; }
  SPINDRIFT_DEVICE ~Single() {
    if constexpr (!std::is_const_v<T>) home = group.lanes[0];
  }
};

/// Groups of one lane keep the registers of a rare path from being multiplied.
template <int Count, class Action, class... Values>
SPINDRIFT_DEVICE void where(const Varying<int, Count>& flags, Action action, Values&... values) {
  one_by_one(flags, [&]<class... T>(T&... lane) { action(*Single<T>{lane}...); }, values...);
}

template <int Count>
struct Packing {
  Varying<int, Count> slots;  // negative for a lane that is left out
  int end_slot;

  SPINDRIFT_DEVICE int end() const { return end_slot; }

  template <class T>
  SPINDRIFT_DEVICE void store(Plane* planes, const Varying<T, Count>& values) const {
    each(
        [&](int slot, const T& value) {
          if (slot >= 0) for_each_word<T>([&](int word) { planes[word][slot] = word_of(value, word); });
        },
        slots, values);
  }
};

template <int Count>
struct Lanes {
  static constexpr int kWidth = kWarp * Count;

  SPINDRIFT_DEVICE static int thread() { return static_cast<int>(threadIdx.x % kWarp); }
  SPINDRIFT_DEVICE static bool leads() { return thread() == 0; }

  /// What is the same for the whole warp would otherwise fill a third of each thread's registers.
  SPINDRIFT_DEVICE static void with_shared(auto make, auto use) {
    using Shared = decltype(make());
    __shared__ __align__(16) std::byte room[kWarpsInBlock][(sizeof(Shared) + 15) / 16 * 16];
    void* place = room[threadIdx.x / kWarp];
    if (leads()) new (place) Shared(make());
    __syncwarp();
    use(*static_cast<Shared*>(place));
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
  SPINDRIFT_DEVICE static Varying<T, Count> load(const Plane* planes, int first) {
    return map([&](int slot) { return from_words<T>([&](int word) { return __ldcg(planes[word] + slot); }); },
               slots(first));
  }

  /// A tile travels to shared memory while the one before it is worked on, and takes no registers meanwhile.
  SPINDRIFT_DEVICE static void ask_for(const Chunk& chunk, int first, int used) {
    if (first == 0) __pipeline_wait_prior(0);  // a leg with no tiles leaves its request unanswered
    constexpr int kPieces = kWidth / 4;        // of 16 bytes, in each plane
    const int word = thread() % kPieces * 4;
    if (first + word < used) {
#pragma unroll
      for (int round = 0; round < kWordsIn<Slot>; round += kWarp / kPieces) {
        const int plane = round + thread() / kPieces;
        const Plane* planes = reinterpret_cast<const Plane*>(&chunk);
        if (plane < kWordsIn<Slot>) __pipeline_memcpy_async(&landing()[plane][word], &planes[plane][first + word], 16);
      }
    }
    __pipeline_commit();
  }

  SPINDRIFT_DEVICE static Varying<Slot, Count> take(const Chunk& chunk, int first, int used) {
    __pipeline_wait_prior(0);
    __syncwarp();
    const auto tile =
        map([](int lane) { return from_words<Slot>([&](int word) { return landing()[word][lane]; }); }, slots(0));
    __syncwarp();
    ask_for(chunk, first + kWidth, used);
    return tile;
  }

  template <class T>
  SPINDRIFT_DEVICE static void stream(Plane* planes, Tile tile, const Varying<T, Count>& values) {
    each(
        [&](int slot, const T& value) {
          if (slot / Sector::kWords * Sector::kWords >= tile.end) return;
          for_each_word<T>([&](int word) { __stcs(planes[word] + slot, word_of(value, word)); });
        },
        slots(tile.first), values);
  }

  SPINDRIFT_DEVICE static Packing<Count> pack(const Varying<int, Count>& flags, int start) {
    __syncwarp();  // every `load` of the tile comes before the first write over it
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
  SPINDRIFT_DEVICE static auto& landing() {
    __shared__ __align__(16) uint32_t tiles[kWarpsInBlock][kWordsIn<Slot>][kWidth];
    return tiles[threadIdx.x / kWarp];
  }
};

}  // namespace spindrift::kernels::cuda

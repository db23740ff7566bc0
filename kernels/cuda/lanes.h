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
constexpr int kSectorWords = 8;  // the least that memory can write without reading it first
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

template <int Count>
SPINDRIFT_DEVICE int highest(const Varying<int, Count>& values) {
  int most = values.lanes[0];
  each([&](int value) { most = max(most, value); }, values);
  return most;
}

/// A lane that is chosen at run time, put back when the call ends. Registers cannot be indexed, so it selects.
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

/// Each thread takes its own flagged lanes in turn, so a few scattered ones are all dealt with in one round.
template <int Count, class Action, class... Values>
SPINDRIFT_DEVICE void one_by_one(const Varying<int, Count>& flags, Action action, Values&... values) {
  int left = 0;
#pragma unroll
  for (int lane = 0; lane < Count; ++lane) left |= flags.lanes[lane] != 0 ? 1 << lane : 0;
#pragma unroll 1
  for (; left != 0; left &= left - 1) action(*Picked<Values>{values, Count == 2 ? ~left & 1 : __ffs(left) - 1}...);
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
  static constexpr bool kRunsInOrder = false;
  template <class T>
  using Of = Varying<T, Count>;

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
  SPINDRIFT_DEVICE static Varying<int, Count> counting(int first) { return slots(first); }

  template <class T>
  SPINDRIFT_DEVICE static Varying<T, Count> load(const Plane* planes, int first) {
    return map([&](int slot) { return from_words<T>([&](int word) { return planes[word][slot]; }); }, slots(first));
  }

  SPINDRIFT_DEVICE static void warm(const ChunkHeader& header, const Chunk& chunk) {
    constexpr int kPieces = 4;  // of 64 bytes, in each plane
    const int plane = thread() / kPieces;
    const void* piece = &header;
    if (plane < kPlanesAlwaysRead) piece = &reinterpret_cast<const Plane*>(&chunk)[plane][thread() % kPieces * 16];
    asm volatile("prefetch.global.L2 [%0];" ::"l"(piece));
  }

  /// A tile travels to shared memory while the one before it is worked on, and takes no registers meanwhile.
  SPINDRIFT_DEVICE static void ask_for(const Chunk& chunk, int first, int used) {
    if (first == 0) __pipeline_wait_prior(0);  // a leg with no tiles leaves its request unanswered
    constexpr int kPieces = kWidth / 4;        // of 16 bytes, in each plane
    const int word = thread() % kPieces * 4;
    if (first + word < used) {
#pragma unroll
      for (int round = 0; round < kPlanesAlwaysRead; round += kWarp / kPieces) {
        const int plane = round + thread() / kPieces;
        const Plane* planes = reinterpret_cast<const Plane*>(&chunk);
        if (plane < kPlanesAlwaysRead)
          __pipeline_memcpy_async(&landing()[plane][word], &planes[plane][first + word], 16);
      }
    }
    __pipeline_commit();
  }

  SPINDRIFT_DEVICE static void take(const Chunk& chunk, int first, int used, Varying<Particle, Count>& particles,
                                    Varying<uint32_t, Count>& tags) {
    __pipeline_wait_prior(0);
    __syncwarp();
    each(
        [](int lane, Particle& particle, uint32_t& tag) {
          particle = from_words<Particle>([&](int word) { return landing()[word][lane]; });
          tag = landing()[kWordsIn<Particle>][lane];
        },
        slots(0), particles, tags);
    __syncwarp();
    ask_for(chunk, first + kWidth, used);
  }

  template <class T>
  SPINDRIFT_DEVICE static void stream(Plane* planes, Tile tile, const Varying<T, Count>& values) {
    each(
        [&](int slot, const T& value) {
          if (slot / kSectorWords * kSectorWords >= tile.end) return;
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
    __shared__ __align__(16) uint32_t tiles[kWarpsInBlock][kPlanesAlwaysRead][kWidth];
    return tiles[threadIdx.x / kWarp];
  }
};

}  // namespace spindrift::kernels::cuda

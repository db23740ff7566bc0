// A packet on the CPU: each value is a few SIMD vectors in L1. kernels/device/cuda/lanes.h has the same operations for
// a warp.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/device/columns.h"
#include "kernels/device/cpu/simd.h"

namespace spindrift::kernels::cpu {
inline namespace SPINDRIFT_WIDTH {

/// One bit for each lane fills a 64-bit mask.
constexpr int kPacketWidth = 64;
constexpr int kVectorsInPacket = kPacketWidth / kSimdLanes;

/// A value for each lane. `T` is widened, and so holds one vector's worth.
template <class T>
struct Varying {
  T vectors[kVectorsInPacket];
};

/// Calls `action` with each vector of lanes of all the `values`.
template <class Action, class... Values>
void each(Action action, Values&&... values) {
#pragma GCC unroll 1
  for (int vector = 0; vector < kVectorsInPacket; ++vector) action(values.vectors[vector]...);
}

/// As `each`, but may skip the lanes from `count` on.
template <class Action, class... Values>
void each_of_first(int count, Action action, Values&&... values) {
  const int vectors = (count + kSimdLanes - 1) / kSimdLanes;
#pragma GCC unroll 1
  for (int vector = 0; vector < vectors; ++vector) action(values.vectors[vector]...);
}

/// As `each`, and gathers the results.
template <class Action, class... Values>
auto map(Action action, Values&&... values) {
  using Result = Widened<decltype(action(values.vectors[0]...))>;
  Varying<Result> results;
  each([&](Result& result, auto&... vector) { result = action(vector...); }, results, values...);
  return results;
}

inline uint64_t bits_of(const Varying<Mask>& flags) {
  uint64_t bits = 0;
  for (int vector = 0; vector < kVectorsInPacket; ++vector)
    bits |= uint64_t{flags.vectors[vector].bits()} << vector * kSimdLanes;
  return bits;
}

/// Whether a lane that shares this thread is flagged.
inline bool any(const Varying<Mask>& flags) {
  Mask found = false;
  for (const Mask flag : flags.vectors) found |= flag;
  return any(found);
}

/// Joins `start` and the points of the lanes that share this thread, in any order, and each coordinate apart.
/// `join(next, so_far)` must allow `start` to come many times.
vec3 fold(auto join, vec3 start, const auto&... points) {
  Widened<vec3> total = start;
  (each([&](const auto& next) { total = next.with(total, join); }, points), ...);
  return {fold_lanes(join, total.x), fold_lanes(join, total.y), fold_lanes(join, total.z)};
}

/// As `each`, for the vectors that have a flagged lane. `action` gets their flags first, and must leave the other lanes
/// alone.
template <class Action, class... Values>
void where(const Varying<Mask>& flags, Action action, Values&... values) {
  for (uint64_t left = bits_of(flags); left != 0;) {
    const int vector = __builtin_ctzll(left) / kSimdLanes;
    left &= ~(((uint64_t{1} << kSimdLanes) - 1) << vector * kSimdLanes);
    action(flags.vectors[vector], values.vectors[vector]...);
  }
}

template <class Action, class... Values>
void one_by_one(const Varying<Mask>& flags, Action action, Values&... values) {
  for (uint64_t left = bits_of(flags); left != 0; left &= left - 1) {
    const unsigned lane = __builtin_ctzll(left);
    action(*Picked(values.vectors[lane / kSimdLanes], lane % kSimdLanes)...);
  }
}

/// Writes the chosen lanes side by side, from a given slot on. It may write past the last of them, though never past
/// where the packet came from.
class Packing {
 public:
  Packing(uint64_t chosen, int start) : chosen_(chosen), start_(start) {}

  int end() const { return start_ + __builtin_popcountll(chosen_); }

  template <class T>
  void store(Column* columns, const Varying<T>& values) const {
    constexpr uint32_t kAll = (1U << kSimdLanes) - 1;
    uint64_t left = chosen_;
    int slot = start_;
    const auto write = [&](const T& vector, auto arrange) {
      for_each_register<T>([&](int word) {
        Simd<int32_t>::from_parts([&](int) {
          return arrange(register_of(vector, word));
        }).store(reinterpret_cast<int32_t*>(columns[word] + slot));
      });
      slot += __builtin_popcount(left & kAll);
      left >>= kSimdLanes;
    };
    if (chosen_ == ~uint64_t{0}) {
      each([&](const T& vector) { write(vector, [](instructions::Words words) { return words; }); }, values);
    } else {
      each(
          [&](const T& vector) {
            write(vector, [&](instructions::Words words) { return instructions::compress(words, left & kAll); });
          },
          values);
    }
  }

 private:
  uint64_t chosen_;
  int start_;
};

/// A stage is compiled once for each width, in a file of its own, for all the kernels that call it. SPINDRIFT_STAGE
/// defines it.
template <class Stage, class Packet>
void run_stage(const Stage& stage, Packet& packet);

struct Lanes {
  static constexpr int kWidth = kPacketWidth;
  static constexpr bool kRunsInOrder = true;  // each thread goes through neighbouring chunks, and fetches ahead
  /// Whether a stage is compiled into each kernel that calls it, and so gains by leaving out what that does not use.
  static constexpr bool kInlinesStages = false;

  using Real = Simd<float>;
  template <class T>
  using Of = Varying<Widened<T>>;

  /// Calls `stage(packet)`.
  static void call(const auto& stage, auto& packet) { run_stage(stage, packet); }

  /// Whether any lane of the packet is flagged, whichever thread has it.
  static bool vote(const Of<bool>& flags) { return any(flags); }

  /// Over all lanes of the threads that share a chunk.
  static uint32_t sum(Simd<uint32_t> values) { return sum_of_lanes(values); }

  /// A barrier for the threads that share a chunk: `__syncwarp` on a GPU.
  static void converge() {}

  /// True for one of the threads that share a chunk.
  static bool leads() { return true; }
  /// Calls `use` on one object from `make`, which those threads share.
  static void with_shared(auto make, auto use) {
    auto shared = make();
    use(shared);
  }
  /// Has one of them change that object, while the others wait.
  static void once(auto change) { change(); }

  static Of<int> slots(int first) {
    Of<int> numbers;
    for (int vector = 0; vector < kVectorsInPacket; ++vector)
      numbers.vectors[vector] = Simd<int>::counting() + vector * kSimdLanes + first;
    return numbers;
  }

  template <class T>
  static Of<T> load(const Column* columns, int first) {
    Of<T> values;
    read(columns, first, values);
    return values;
  }

  /// On a GPU, prefetches the first `Columns` of a later chunk, and `other`.
  template <int Columns>
  static void prefetch(const Column* /*columns*/, const void* /*other*/) {}

  /// On a GPU, starts loading a chunk's first packet for `take`.
  template <int Columns>
  static void request(const Column* /*columns*/, int /*first*/, int /*used*/) {}

  /// Fills `values` from the first columns, and starts fetching a packet to come: on a CPU, from the `next` chunk.
  /// Lanes from slot `used` on are undefined.
  template <class... T>
  static void take(const Column* columns, const Column* next, int first, int /*used*/, Varying<T>&... values) {
    ((read(columns, first, values), columns += kWordsIn<Narrowed<T>>), ...);
    fetch_ahead(next, (kWordsIn<Narrowed<T>> + ...), first);
  }

  /// Starts fetching a packet's share of some columns of the next chunk.
  static void fetch_ahead(const Column* next, int columns, int first) {
    for (int column = 0; column < columns; ++column) {
      for (int lane = 0; lane < kWidth; lane += kLanesInLine) __builtin_prefetch(&next[column][first + lane]);
    }
  }

  /// Writes a packet to its own slots, past the caches. It may write beyond the range's `end`, since streaming part of
  /// a cache line is slow.
  template <class T>
  static void stream(Column* columns, PacketRange range, const Varying<T>& values) {
    const int lanes = std::min(range.end - range.first, kWidth);
    for (int line = 0; line < lanes; line += kLanesInLine) {
      for_each_register<T>([&](int word) {
        for (int lane = line; lane < line + kLanesInLine; lane += kSimdLanes)
          instructions::stream(&columns[word][range.first + lane],
                               register_of(values.vectors[lane / kSimdLanes], word));
      });
    }
  }

  static Packing pack(const Of<bool>& flags, int start) { return {bits_of(flags), start}; }
  static Packing in_place(int first) { return {~uint64_t{0}, first}; }

 private:
  static constexpr int kLanesInLine = 16;

  template <class T>
  static void read(const Column* columns, int slot, Varying<T>& values) {
    for (T& vector : values.vectors) {
      for_each_register<T>([&](int word) {
        set_register(vector, word,
                     Simd<int32_t>::load(reinterpret_cast<const int32_t*>(columns[word] + slot)).parts[0]);
      });
      slot += kSimdLanes;
    }
  }
};

}  // namespace SPINDRIFT_WIDTH
}  // namespace spindrift::kernels::cpu

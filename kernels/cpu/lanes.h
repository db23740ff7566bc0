// A tile of particles on the CPU: each value is an array in L1, and each operation a loop that the
// compiler turns into vector instructions. kernels/cuda/lanes.h has the same operations for a warp.
#pragma once

#include <algorithm>
#include <type_traits>

#include "kernels/cpu/compress.h"
#include "kernels/particles/chunk.h"
#include "kernels/words.h"

namespace spindrift::kernels::cpu {

/// A value for each lane.
template <class T>
struct Varying {
  alignas(64) uint32_t words[kWordsIn<T>][kTileWidth];

  SPINDRIFT_PORTABLE T get(int lane) const {
    return from_words<T>([&](int word) { return words[word][lane]; });
  }
  SPINDRIFT_PORTABLE void set(int lane, const T& value) {
    for_each_word<T>([&](int word) { words[word][lane] = word_of(value, word); });
  }
};

struct Counting {
  int first;

  SPINDRIFT_PORTABLE int get(int lane) const { return first + lane; }
};

/// One lane's value, put back when the call ends. The compiler drops the stores that change nothing.
template <class Values>
class Borrowed {
 public:
  SPINDRIFT_PORTABLE Borrowed(Values& values, int lane) : values_(values), lane_(lane), value_(values.get(lane)) {}
  SPINDRIFT_PORTABLE ~Borrowed() {
    if constexpr (!std::is_const_v<Values>) values_.set(lane_, value_);
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  SPINDRIFT_PORTABLE auto& operator*() { return value_; }

 private:
  Values& values_;
  int lane_;
  decltype(values_.get(0)) value_;
};

/// Calls `action` for every lane, with that lane's share of each of `values`.
template <class Action, class... Values>
SPINDRIFT_PORTABLE void each(Action action, Values&&... values) {
#pragma GCC ivdep
  for (int lane = 0; lane < kTileWidth; ++lane) action(*Borrowed(values, lane)...);
}

/// As `each`, and gathers the results.
template <class Action, class... Values>
SPINDRIFT_PORTABLE auto map(Action action, Values&&... values) {
  Varying<decltype(action(*Borrowed(values, 0)...))> results;
#pragma GCC ivdep
  for (int lane = 0; lane < kTileWidth; ++lane) results.set(lane, action(*Borrowed(values, lane)...));
  return results;
}

/// Whether a lane that shares this thread is flagged.
SPINDRIFT_PORTABLE bool any(const Varying<int>& flags) {
  uint32_t found = 0;
  for (const uint32_t flag : flags.words[0]) found |= flag;
  return found != 0;
}

SPINDRIFT_PORTABLE int highest(const Varying<int>& values) {
  int most = values.get(0);
  for (int lane = 0; lane < kTileWidth; ++lane) most = std::max(most, values.get(lane));
  return most;
}

/// Calls `action` on groups of lanes that take in all the flagged ones. It must leave the others alone.
template <class Action, class... Values>
SPINDRIFT_PORTABLE void where(const Varying<int>& flags, Action action, Values&... values) {
  if (any(flags)) action(values...);
}

/// As `each`, but only the flagged lanes change, and only in the first of the values.
template <class Action, class First, class... Values>
SPINDRIFT_PORTABLE void each_flagged(const Varying<int>& flags, Action action, Varying<First>& first,
                                     const Values&... values) {
  each(
      [action](int flag, First& value, const auto&... rest) {
        First changed = value;
        action(changed, rest...);
        value = choose(flag != 0, changed, value);
      },
      flags, first, values...);
}

/// As `each` for the flagged lanes alone, for work that does not vectorise.
template <class Action, class... Values>
SPINDRIFT_PORTABLE void one_by_one(const Varying<int>& flags, Action action, Values&... values) {
  if (!any(flags)) return;
  for (int lane = 0; lane < kTileWidth; ++lane) {
    if (flags.words[0][lane] != 0) action(*Borrowed(values, lane)...);
  }
}

/// Writes the chosen lanes side by side, from a given slot on.
template <class Compress>
class Packing {
 public:
  SPINDRIFT_PORTABLE Packing(uint64_t chosen, int start) : chosen_(chosen), start_(start) {}

  SPINDRIFT_PORTABLE int end() const { return start_ + std::popcount(chosen_); }

  template <class T>
  SPINDRIFT_PORTABLE void store(Plane* planes, const Varying<T>& values) const {
    if (chosen_ == ~uint64_t{0}) {
      for_each_word<T>([&](int word) { Compress::copy(values.words[word], planes[word] + start_); });
    } else {
      Compress::store(values.words[0], kWordsIn<T>, chosen_, planes[0] + start_);
    }
  }

 private:
  uint64_t chosen_;
  int start_;
};

template <class Compress>
struct Lanes {
  static constexpr int kWidth = kTileWidth;
  static constexpr bool kRunsInOrder = true;  // each thread goes through neighbouring chunks, and fetches ahead
  template <class T>
  using Of = Varying<T>;

  /// True for one of the threads that share a chunk.
  SPINDRIFT_PORTABLE static bool leads() { return true; }
  /// Calls `use` on one object from `make`, which those threads share.
  SPINDRIFT_PORTABLE static void with_shared(auto make, auto use) {
    auto shared = make();
    use(shared);
  }
  /// Has one of them change that object, while the others wait.
  SPINDRIFT_PORTABLE static void once(auto change) { change(); }

  SPINDRIFT_PORTABLE static Varying<int> slots(int first) {
    Varying<int> numbers;
    for (int lane = 0; lane < kWidth; ++lane) numbers.set(lane, first + lane);
    return numbers;
  }

  /// As `slots`, for indices of memory. They are not stored, so the compiler can see that they are in a row.
  SPINDRIFT_PORTABLE static Counting counting(int first) { return {first}; }

  template <class T>
  SPINDRIFT_PORTABLE static Varying<T> load(const Plane* planes, int first) {
    Varying<T> values;
    for_each_word<T>([&](int word) { Compress::copy(planes[word] + first, values.words[word]); });
    return values;
  }

  /// Announces a chunk that other threads will soon start on.
  SPINDRIFT_PORTABLE static void warm(const ChunkHeader& /*header*/, const Chunk& /*chunk*/) {}
  /// Announces the first `take` of a leg.
  SPINDRIFT_PORTABLE static void ask_for(const Chunk& /*chunk*/, int /*first*/, int /*used*/) {}

  /// Reads the next tile, and starts fetching one to come. Lanes from slot `used` on hold anything.
  SPINDRIFT_PORTABLE static void take(const Chunk& chunk, int first, int /*used*/, Varying<Particle>& particles,
                                      Varying<uint32_t>& tags) {
    for_each_word<Particle>([&](int word) { Compress::copy(chunk.particles[word] + first, particles.words[word]); });
    Compress::copy(chunk.tags[0] + first, tags.words[0]);
    const auto* next_planes = reinterpret_cast<const Plane*>(&chunk + 1);
    for (int plane = 0; plane < kPlanesAlwaysRead; ++plane) {
      for (int lane = 0; lane < kWidth; lane += 16) __builtin_prefetch(&next_planes[plane][first + lane], 0, 2);
    }
  }

  /// Writes a tile to its own slots, past the caches. It may write beyond the tile's `end`.
  template <class T>
  SPINDRIFT_PORTABLE static void stream(Plane* planes, Tile tile, const Varying<T>& values) {
    const int lanes = std::min(tile.end - tile.first, kWidth);
    for_each_word<T>([&](int word) { Compress::stream(values.words[word], lanes, planes[word] + tile.first); });
  }

  SPINDRIFT_PORTABLE static Packing<Compress> pack(const Varying<int>& flags, int start) {
    return {Compress::mask_of(flags.words[0]), start};
  }
  SPINDRIFT_PORTABLE static Packing<Compress> in_place(int first) { return {~uint64_t{0}, first}; }
};

}  // namespace spindrift::kernels::cpu

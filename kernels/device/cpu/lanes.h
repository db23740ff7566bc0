// A packet on the CPU: each value is an array in L1, and each operation a loop that the
// compiler turns into vector instructions. kernels/device/cuda/lanes.h has the same operations for a warp.
#pragma once

#include <algorithm>
#include <type_traits>

#include "kernels/device/cpu/compress.h"
#include "kernels/maths/words.h"

namespace spindrift::kernels::cpu {

/// A value for each lane.
template <class T, int Width = kPacketWidth>
struct Varying {
  static constexpr int kWidth = Width;

  alignas(64) uint32_t words[kWordsIn<T>][Width];

  SPINDRIFT_PORTABLE T get(int lane) const {
    return from_words<T>([&](int word) { return words[word][lane]; });
  }
  SPINDRIFT_PORTABLE void set(int lane, const T& value) {
    for_each_word<T>([&](int word) { words[word][lane] = word_of(value, word); });
  }
};

/// Some neighbouring lanes of a packet: as many as fill the widest vector.
template <class T>
struct Group {
  static constexpr int kWidth = 16;

  Varying<T>& packet;
  int first;

  SPINDRIFT_PORTABLE T get(int lane) const { return packet.get(first + lane); }
  SPINDRIFT_PORTABLE void set(int lane, const T& value) { packet.set(first + lane, value); }
};

template <class T>
SPINDRIFT_PORTABLE Group<T> group_of(Varying<T>& packet, int first) {
  return {packet, first};
}
template <class T>
SPINDRIFT_PORTABLE const Group<T> group_of(const Varying<T>& packet,
                                           int first) {  // NOLINT(readability-const-return-type)
  return {const_cast<Varying<T>&>(packet), first};
}

template <class First, class... Rest>
constexpr int kWidthOf = std::remove_cvref_t<First>::kWidth;

struct Counting {
  static constexpr int kWidth = kPacketWidth;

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
  for (int lane = 0; lane < kWidthOf<Values...>; ++lane) action(*Borrowed(values, lane)...);
}

/// As `each`, and gathers the results.
template <class Action, class... Values>
SPINDRIFT_PORTABLE auto map(Action action, Values&&... values) {
  Varying<decltype(action(*Borrowed(values, 0)...)), kWidthOf<Values...>> results;
#pragma GCC ivdep
  for (int lane = 0; lane < kWidthOf<Values...>; ++lane) results.set(lane, action(*Borrowed(values, lane)...));
  return results;
}

/// Whether a lane that shares this thread is flagged.
template <int Width>
SPINDRIFT_PORTABLE bool any(const Varying<int, Width>& flags) {
  uint32_t found = 0;
  for (const uint32_t flag : flags.words[0]) found |= flag;
  return found != 0;
}

template <int Width>
SPINDRIFT_PORTABLE int highest(const Varying<int, Width>& values) {
  int most = values.get(0);
  for (int lane = 0; lane < Width; ++lane) most = std::max(most, values.get(lane));
  return most;
}

/// Calls `action` on groups of lanes that take in all the flagged ones. It must leave the others alone.
template <class Action, class... Values>
SPINDRIFT_PORTABLE void where(const Varying<int>& flags, Action action, Values&... values) {
  constexpr int kLanes = Group<int>::kWidth;
  for (uint64_t left = bits_of_flags<kPacketWidth>(flags.words[0]); left != 0;) {
    const int first = std::countr_zero(left) / kLanes * kLanes;
    left &= ~(((uint64_t{1} << kLanes) - 1) << first);
    [&](auto&&... groups) { action(groups...); }(group_of(values, first)...);
  }
}

/// As `each`, but only the flagged lanes change, and only in the first of the values.
template <class Action, class First, class... Values>
SPINDRIFT_PORTABLE void each_flagged(const Varying<int>& flags, Action action, Varying<First>& first,
                                     const Values&... values) {
  const auto if_flagged = [action](int flag, First& value, const auto&... rest) {
    First changed = value;
    action(changed, rest...);
    value = choose(flag != 0, changed, value);
  };
  where(flags, [&](auto&... groups) { each(if_flagged, groups...); }, flags, first, values...);
}

/// As `each` for the flagged lanes alone, for work that does not vectorise.
template <int Width, class Action, class... Values>
SPINDRIFT_PORTABLE void one_by_one(const Varying<int, Width>& flags, Action action, Values&... values) {
  for (uint64_t left = bits_of_flags<Width>(flags.words[0]); left != 0; left &= left - 1)
    action(*Borrowed(values, std::countr_zero(left))...);
}

/// Writes the chosen lanes side by side, from a given slot on.
template <class Compress>
class Packing {
 public:
  SPINDRIFT_PORTABLE Packing(uint64_t chosen, int start) : chosen_(chosen), start_(start) {}

  SPINDRIFT_PORTABLE int end() const { return start_ + std::popcount(chosen_); }

  template <class T>
  SPINDRIFT_PORTABLE void store(Column* columns, const Varying<T>& values) const {
    if (chosen_ == ~uint64_t{0}) {
      for_each_word<T>([&](int word) { Compress::copy(values.words[word], columns[word] + start_); });
    } else {
      Compress::store(values.words[0], kWordsIn<T>, chosen_, columns[0] + start_);
    }
  }

 private:
  uint64_t chosen_;
  int start_;
};

// A stage is compiled once, in a file of its own, for all the kernels that call it. SPINDRIFT_STAGE defines these.
template <class Stage, class Packet>
void run_stage(CompressByRuns /*width*/, const Stage& stage, Packet& packet);
#ifdef __x86_64__
template <class Stage, class Packet>
[[SPINDRIFT_AVX2]] void run_stage(CompressAvx2 /*width*/, const Stage& stage, Packet& packet);
template <class Stage, class Packet>
[[SPINDRIFT_AVX512]] void run_stage(CompressAvx512 /*width*/, const Stage& stage, Packet& packet);
#endif

template <class Compress>
struct Lanes {
  static constexpr int kWidth = kPacketWidth;
  static constexpr bool kRunsInOrder = true;  // each thread goes through neighbouring chunks, and fetches ahead
  /// Whether a stage is compiled into each kernel that calls it, and so gains by leaving out what that does not use.
  static constexpr bool kInlinesStages = false;

  template <class T>
  using Of = Varying<T>;

  /// Calls `stage(packet)`.
  SPINDRIFT_PORTABLE static void call(const auto& stage, auto& packet) { run_stage(Compress{}, stage, packet); }

  /// Whether any lane of the packet is flagged, whichever thread has it.
  SPINDRIFT_PORTABLE static bool vote(const Varying<int>& flags) { return any(flags); }

  /// A barrier for the threads that share a chunk: `__syncwarp` on a GPU.
  SPINDRIFT_PORTABLE static void converge() {}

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
  SPINDRIFT_PORTABLE static Varying<T> load(const Column* columns, int first) {
    Varying<T> values;
    for_each_word<T>([&](int word) { Compress::copy(columns[word] + first, values.words[word]); });
    return values;
  }

  /// On a GPU, prefetches the first `Columns` of a later chunk, and `other`.
  template <int Columns>
  SPINDRIFT_PORTABLE static void prefetch(const Column* /*columns*/, const void* /*other*/) {}

  /// On a GPU, starts loading a chunk's first packet for `take`.
  template <int Columns>
  SPINDRIFT_PORTABLE static void request(const Column* /*columns*/, int /*first*/, int /*used*/) {}

  /// Fills `values` from the first columns, and starts fetching a packet to come: on a CPU, from the `next` chunk.
  /// Lanes from slot `used` on are undefined.
  template <class... T>
  SPINDRIFT_PORTABLE static void take(const Column* columns, const Column* next, int first, int /*used*/,
                                      Varying<T>&... values) {
    (for_each_word<T>([&](int word) { Compress::copy(*columns++ + first, values.words[word]); }), ...);
    fetch_ahead(next, (kWordsIn<T> + ...), first);
  }

  /// Starts fetching a packet's share of some columns of the next chunk.
  SPINDRIFT_PORTABLE static void fetch_ahead(const Column* next, int columns, int first) {
    for (int column = 0; column < columns; ++column) {
      for (int lane = 0; lane < kWidth; lane += 16) __builtin_prefetch(&next[column][first + lane], 0, 2);
    }
  }

  /// Writes a packet to its own slots, past the caches. It may write beyond the range's `end`.
  template <class T>
  SPINDRIFT_PORTABLE static void stream(Column* columns, PacketRange range, const Varying<T>& values) {
    const int lanes = std::min(range.end - range.first, kWidth);
    for_each_word<T>([&](int word) { Compress::stream(values.words[word], lanes, columns[word] + range.first); });
  }

  SPINDRIFT_PORTABLE static Packing<Compress> pack(const Varying<int>& flags, int start) {
    return {Compress::mask_of(flags.words[0]), start};
  }
  SPINDRIFT_PORTABLE static Packing<Compress> in_place(int first) { return {~uint64_t{0}, first}; }
};

}  // namespace spindrift::kernels::cpu

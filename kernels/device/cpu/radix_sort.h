// A stable, threaded sort of keys and values, from the lowest digit up.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/device/cpu/thread_pool.h"
#include "kernels/device/device.h"

namespace spindrift::kernels::cpu {

constexpr int kDigitBits = 11;
using Histogram = std::array<uint32_t, 1 << kDigitBits>;

inline size_t radix_sort_scratch_bytes(int threads) { return threads * sizeof(Histogram); }

inline int radix_sort(const SortArrays& arrays, int64_t count, int key_bits, ThreadPool& pool) {
  const auto parts = static_cast<int>(std::min<int64_t>(pool.threads(), 1 + count / 32768));
  const std::span histograms(reinterpret_cast<Histogram*>(arrays.scratch.data()), parts);
  int side = 0;
  for (int shift = 0; shift < key_bits; shift += kDigitBits, side = 1 - side) {
    const uint32_t* keys = arrays.keys[side];
    const auto for_each_digit = [&](auto action) {
      pool.for_each(parts, [&](int64_t part) {
        for (int64_t item = count * part / parts, end = count * (part + 1) / parts; item < end; ++item) {
          action(item, histograms[part][(keys[item] >> shift) % Histogram().size()]);
        }
      });
    };

    std::ranges::fill(histograms, Histogram{});
    for_each_digit([](int64_t /*item*/, uint32_t& tally) { ++tally; });
    uint32_t placed = 0;
    for (size_t digit = 0; digit < Histogram().size(); ++digit) {
      for (Histogram& histogram : histograms) placed += std::exchange(histogram[digit], placed);
    }
    for_each_digit([&](int64_t item, uint32_t& next) {
      const uint32_t place = next++;
      arrays.keys[1 - side][place] = keys[item];
      arrays.values[1 - side][place] = arrays.values[side][item];
    });
  }
  return side;
}

}  // namespace spindrift::kernels::cpu

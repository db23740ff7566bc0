// Finds each tile's sprites. Every column and every row of tiles has a bit for each sprite, from near to far, and a
// tile's sprites are those with a bit in both. They come in order with no sort, and take the same memory at any size.
#pragma once

#include <algorithm>

#include "kernels/rendering/outline.h"
#include "kernels/rendering/sprite_order.h"

namespace spindrift::kernels {

constexpr int kTileSideBits = 5;
constexpr int kTileSide = 1 << kTileSideBits;

struct TileBins {
  ivec2 size;      // of the picture, in pixels
  uint32_t* bits;  // each column's, and then each row's
  int64_t stride;  // in words

  SPINDRIFT_PORTABLE int columns() const { return (size.x + kTileSide - 1) >> kTileSideBits; }
  SPINDRIFT_PORTABLE int rows() const { return (size.y + kTileSide - 1) >> kTileSideBits; }
  SPINDRIFT_PORTABLE int tiles() const { return columns() * rows(); }
  SPINDRIFT_PORTABLE ivec2 place_of(int tile) const { return {tile % columns(), tile / columns()}; }
  SPINDRIFT_PORTABLE uint32_t* of_column(int column) const { return bits + column * stride; }
  SPINDRIFT_PORTABLE uint32_t* of_row(int row) const { return of_column(columns() + row); }
};

/// A GPU splits a crowded tile by depth into segments, which blocks blend side by side. A sample of the sprites says
/// what share of the work each tile has, and it gets as large a share of the spare blocks.
struct Crowding {
  static constexpr int kSpareBlocks = 512;
  static constexpr int kSpritesInSample = 32;
  static constexpr uint32_t kWeight = 256;  // of a sample, which its tiles share
  static constexpr uint32_t kLeastSprites = 1024;

  struct Segment {
    int tile;
    int number;  // from 1, since the tile's own block has the nearest
  };

  uint32_t* loads = nullptr;  // of each tile; null to split none
  uint32_t* spares_used = nullptr;
  Segment* segments = nullptr;  // of each spare block

  SPINDRIFT_PORTABLE static uint32_t load_of_segment(uint32_t sprites) {
    return (greater(sprites / kSpareBlocks, kLeastSprites) / kSpritesInSample + 2) * kWeight;
  }

  SPINDRIFT_PORTABLE void add_sample(const Window& tiles, int columns, uint32_t sprites) const {
    const ivec2 size = tiles.last - tiles.first + 1;
    // A sprite with more tiles than that adds nothing: they are enough to fill the GPU.
    const uint32_t share = size.x > 0 && size.y > 0 ? kWeight / (size.x * size.y) : 0;
    for (int y = tiles.first.y; share > 0 && y <= tiles.last.y; ++y) {
      for (int tile = y * columns + tiles.first.x; tile <= y * columns + tiles.last.x; ++tile) {
        const uint32_t load = atomic_add(loads[tile], share) + share;
        if (load % load_of_segment(sprites) < share)
          segments[atomic_add(*spares_used, 1)] = {tile, static_cast<int>(load / load_of_segment(sprites))};
      }
    }
  }
};

/// An item is kChunkSize sprites.
struct BinSprites {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 40;

  SpriteOrder order;
  TileBins bins;
  Crowding crowding;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const auto count = static_cast<int>(*order.count);
    if (item * kChunkSize >= count) return;
    for (int first = item * kChunkSize; first < (item + 1) * kChunkSize; first += Lanes::kWidth) {
      const auto numbers = Lanes::slots(first);
      if constexpr (Lanes::kRunsInOrder) {
        for (int later = first + Lanes::kWidth; later < lesser(first + 2 * Lanes::kWidth, count); ++later)
          prefetch_to_read(&order.sprites[order.place_behind(later, count)]);
      }
      auto firsts = map([](auto) { return ivec2(0); }, numbers);
      auto lasts = map([](auto) { return ivec2(-1); }, numbers);
      one_by_one(
          map([count](auto number) { return number < count; }, numbers),
          [&](int number, ivec2& first_tile, ivec2& last_tile) {
            const Window pixels =
                Outline::of(order.sprites[order.place_behind(number, count)]).pixels_within({{0, 0}, bins.size - 1});
            first_tile = pixels.first >> kTileSideBits;
            last_tile = pixels.last >> kTileSideBits;
            if (crowding.loads != nullptr && number % Crowding::kSpritesInSample == 0)
              crowding.add_sample({first_tile, last_tile}, bins.columns(), count);
          },
          numbers, firsts, lasts);
      write_bits<Lanes>(bins.of_column(0) + first / 32, bins.columns(), firsts, lasts, [](auto at) { return at.x; });
      write_bits<Lanes>(bins.of_row(0) + first / 32, bins.rows(), firsts, lasts, [](auto at) { return at.y; });
    }
  }

 private:
  template <class Lanes>
  SPINDRIFT_PORTABLE void write_bits(uint32_t* words, int lines, const auto& firsts, const auto& lasts,
                                     auto along) const {
    const auto lanes = Lanes::slots(0);
    if constexpr (Lanes::kRunsInOrder) {
      // A sprite has few lines, and one thread has all the lanes of a word.
      for (int line = 0; line < lines; ++line) std::fill_n(words + line * bins.stride, Lanes::kWidth / 32, 0);
      one_by_one(
          map([](auto) { return true; }, lanes),
          [&](int lane, ivec2 first, ivec2 last) {
            for (int line = along(first); line <= along(last); ++line)
              words[line * bins.stride + lane / 32] |= 1U << lane % 32;
          },
          lanes, firsts, lasts);
    } else {
      // Each lane has a bit for each of 32 lines, and gets one line's bits from all the lanes.
      for (int start = 0; start < lines; start += 32) {
        const auto from = [start](int line) {
          return static_cast<uint32_t>(~uint64_t{0} << clamped(line - start, 0, 32));
        };
        each(
            [&](int lane, ivec2 first, ivec2 last) {
              const uint32_t bits = Lanes::transposed(from(along(first)) & ~from(along(last) + 1));
              if (start + lane < lines) words[(start + lane) * bins.stride] = bits;
            },
            lanes, firsts, lasts);
      }
    }
  }
};

}  // namespace spindrift::kernels

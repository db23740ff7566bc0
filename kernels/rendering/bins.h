// Pairs each sprite with the tiles that it touches. Sprites are taken in rounds, from near to far, and a round
// ends when the buffer of pairs is full. So nothing is dropped, and no sprite is too large.
#pragma once

#include "kernels/rendering/outline.h"

namespace spindrift::kernels {

struct TileGrid {
  ivec2 size;  // in pixels
  int side_bits;
  uint8_t* closed;  // for each tile: whether nothing behind can show

  SPINDRIFT_PORTABLE int side() const { return 1 << side_bits; }
  SPINDRIFT_PORTABLE int columns() const { return (size.x + side() - 1) >> side_bits; }
  SPINDRIFT_PORTABLE int tiles() const { return columns() * ((size.y + side() - 1) >> side_bits); }
  SPINDRIFT_PORTABLE ivec2 corner_of(int tile) const { return ivec2(tile % columns(), tile / columns()) * side(); }

  SPINDRIFT_PORTABLE void for_each_open_tile(const Sprite& sprite, auto visit) const {
    const Outline outline = Outline::of(sprite);
    const Window pixels = outline.pixels_within({{0, 0}, size - 1});
    const Window box{pixels.first >> side_bits, pixels.last >> side_bits};
    const bool may_miss = box.last.x - box.first.x > 1 && box.last.y - box.first.y > 1;
    for (int y = box.first.y; y <= box.last.y; ++y) {
      for (int x = box.first.x, tile = y * columns() + x; x <= box.last.x; ++x, ++tile) {
        if (closed[tile] == 0 && (!may_miss || outline.meets(ivec2(x, y) * side(), ivec2(side())))) visit(tile);
      }
    }
  }
};

/// What the host needs to know of a round.
struct Round {
  uint32_t sprites;
  uint32_t pairs;
  uint64_t closed_tiles;  // in the rounds before
};

/// One item for each sprite.
struct CountPairs {
  TileGrid grid;
  const Sprite* sprites;
  uint32_t* counts;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    uint32_t count = 0;
    grid.for_each_open_tile(sprites[item], [&](int /*tile*/) { ++count; });
    counts[item] = count;
  }
};

/// Finds how many sprites fit in this round's buffer of pairs. Launch it with one item.
struct EndRound {
  Span<const uint32_t> starts;  // of each sprite's pairs, and then their total
  uint32_t most_pairs;
  Round* round;

  SPINDRIFT_PORTABLE void operator()(int64_t /*item*/) const {
    const int taken = starts.last_that([this](uint32_t start) { return start <= most_pairs; });
    round->sprites = taken;
    round->pairs = starts[taken];
  }
};

/// One item for each sprite of the round.
struct WritePairs {
  TileGrid grid;
  const Sprite* sprites;
  const uint32_t* starts;
  uint32_t* tiles;
  uint32_t* places;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    uint32_t pair = starts[item];
    if (pair == starts[item + 1]) return;
    grid.for_each_open_tile(sprites[item], [&](int tile) {
      tiles[pair] = tile;
      places[pair++] = static_cast<uint32_t>(item);
    });
  }
};

/// Finds where each tile's pairs start. One item for each tile, and one more for the end.
struct FindRuns {
  Span<const uint32_t> tiles;  // of the sorted pairs, of which there is at least one
  uint32_t* starts;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const auto is_earlier = [item](uint32_t tile) { return tile < item; };
    starts[item] = is_earlier(tiles[0]) ? tiles.last_that(is_earlier) + 1 : 0;
  }
};

}  // namespace spindrift::kernels

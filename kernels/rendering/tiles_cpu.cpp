// The tiles of the rasteriser on the CPU. A tile stays in L1, and a row's open pixels are the bits of a word, so
// a hidden sprite costs a few instructions.

#include <array>

#include "kernels/device/cpu/launch.h"
#include "kernels/rendering/layers.h"

namespace spindrift::kernels::cpu {
namespace {

constexpr int kSide = kTileSide;

using RowMasks = std::array<uint32_t, kSide>;

/// For each byte, the places of the bits that are set.
constexpr auto kSetBits = [] {
  std::array<std::array<uint16_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned left = byte, count = 0; left != 0; left &= left - 1) table[byte][count++] = std::countr_zero(left);
  }
  return table;
}();

using Pack = PixelPack<kVectorBits, 2>;

/// Calls `action` with the traits, as a constant if they are among the commonest, so that those get loops of their own.
void with_traits(int traits, auto action) {
  if (traits == kTwoFrames) {
    action(kTwoFrames);
  } else if (traits == 0) {
    action(0);
  } else {
    action(traits);
  }
}

template <bool Spheres>
class TileBlender {
 public:
  TileBlender(const BlendTiles& job, ivec2 corner)
      : job_(job), box_{corner, (corner + kSide).with(job.bins.size, lesser<int>) - 1} {
    open_rows_ = box_.last.y - corner.y + 1;
    std::fill_n(open_.begin(), open_rows_, ~0U >> (kSide - 1 - (box_.last.x - corner.x)));
  }

  bool is_closed() const { return open_rows_ == 0; }

  void add(const Sprite& sprite) {
    const int count = list_pixels(Outline::of(sprite));
    if (count == 0) return;
    Shader shader = job_.shader;
    const Quad quad = shader.quad_of(sprite);
    const vec2 start = vec2(box_.first) + 0.5F;
    with_traits(quad.traits, [&](int traits) {
      for (int first = 0; first < count; first += Pack::kPixels) {
        const Pack middles = Pack::unpack(&listed_[first]) + four(start, start);
        if (Spheres) shader.distance_at(quad, traits, middles).store(&distances_[first]);
        shader.shade(quad, traits, middles).store(&pieces_[first]);
      }
    });

    const Cutoff cutoff = job_.cutoff;
    const int width = job_.bins.size.x;
    const int corner = box_.first.y * width + box_.first.x;
    for (int index = 0; index < count; ++index) {
      const int row = listed_[index] >> 8;
      const int column = listed_[index] & 0xFF;
      Layers<Spheres>& layers = layers_[row * kSide + column];
      const Fragment fragment{pieces_[index], 1, Spheres ? distances_[index][0] : quad.distance};
      const Fragment seen = shader.behind_meshes(fragment, quad, box_.first.x + column, box_.first.y + row,
                                                 corner + row * width + column);
      if (!layers.add(seen, quad.distance, cutoff)) continue;
      open_[row] ^= 1U << column;
      if (open_[row] == 0) --open_rows_;
    }
  }

  void store() const {
    for (int y = box_.first.y; y <= box_.last.y; ++y) {
      for (int x = box_.first.x; x <= box_.last.x; ++x)
        job_.lights[y * job_.bins.size.x + x] = layers_[(y - box_.first.y) * kSide + x - box_.first.x].flattened();
    }
  }

 private:
  static constexpr size_t kPixels = size_t{kSide} * kSide;

  int list_pixels(const Outline& outline) {
    const RowSpans spans(outline, box_.first, 1);
    RowMasks masks;
    Simd<uint32_t> all_rows = 0;
    uint32_t rows = 0;
    for (int row = 0; row < kSide; row += kSimdLanes) {
      const Simd<uint32_t> inside =
          spans.in_row<kSide>(convert<float>(Simd<int>::counting() + row)) & Simd<uint32_t>::load(&open_[row]);
      inside.store(&masks[row]);
      all_rows |= inside;
      rows |= (inside != 0).bits() << row;
    }
    if (rows == 0) return 0;
    uint32_t columns = fold_lanes([](auto a, auto b) { return a | b; }, all_rows);
    // Eight columns at a time, with no branch that depends on a row.
    int count = 0;
    while (columns != 0) {
      const int column = std::countr_zero(columns);
      for (uint32_t left = rows; left != 0; left &= left - 1) {
        const int row = std::countr_zero(left);
        const auto byte = static_cast<uint8_t>(masks[row] >> column);
        using Eight = uint16_t __attribute__((vector_size(16)));
        const Eight places = std::bit_cast<Eight>(kSetBits[byte]) + static_cast<uint16_t>(row << 8 | column);
        std::memcpy(&listed_[count], &places, sizeof(places));
        count += std::popcount(byte);
      }
      columns &= ~(0xFFU << column);
    }
    std::fill_n(&listed_[count], Pack::kPixels, 0);
    return count;
  }

  const BlendTiles& job_;
  Window box_;
  std::array<Layers<Spheres>, kPixels> layers_;
  // The open pixels that the current sprite touches.
  std::array<uint16_t, kPixels + 8 + Pack::kPixels> listed_;  // the row in the high byte
  alignas(64) std::array<Float4, kPixels + Pack::kPixels> pieces_;
  std::array<Float4, Spheres ? kPixels + Pack::kPixels : 0> distances_;
  RowMasks open_{};
  int open_rows_;
};

/// Takes a tile's sprites from its bits, some at a time, so that they can be fetched before they are needed.
class TileSprites {
 public:
  TileSprites(const BlendTiles& job, ivec2 tile)
      : order_(job.order), count_(*order_.count), column_(job.bins.of_column(tile.x)), row_(job.bins.of_row(tile.y)) {}

  /// Their places in the list. It is empty at the end.
  std::span<const uint32_t> next() {
    size_t found = 0;
    for (; found < kBatch && word_ * 32 < count_; word_ += kSimdLanes) {
      const Simd<uint32_t> both = Simd<uint32_t>::load(column_ + word_) & Simd<uint32_t>::load(row_ + word_);
      for (uint32_t lanes = (both != 0).bits(); lanes != 0; lanes &= lanes - 1) {
        const int64_t word = word_ + std::countr_zero(lanes);
        for (uint32_t left = word * 32 < count_ ? column_[word] & row_[word] : 0; left != 0; left &= left - 1)
          places_[found++] = static_cast<uint32_t>(word * 32 + std::countr_zero(left));
      }
    }
    for (uint32_t& place : std::span(places_.data(), found)) place = order_.place_behind(place, count_);
    return {places_.data(), found};
  }

 private:
  static constexpr size_t kBatch = 128;

  const SpriteOrder& order_;
  uint32_t count_;
  const uint32_t* column_;
  const uint32_t* row_;
  int64_t word_ = 0;
  std::array<uint32_t, kBatch + size_t{32} * kSimdLanes> places_;
};

template <bool Spheres>
void blend_tiles(const Queue& queue, const BlendTiles& job) {
  share_out(queue, job.bins.tiles(), 1, [&job](int64_t index, int64_t /*last*/) {
    const ivec2 tile = job.bins.place_of(static_cast<int>(index));
    TileBlender<Spheres> blender(job, tile * kSide);
    TileSprites sprites(job, tile);
    for (auto places = sprites.next(); !places.empty() && !blender.is_closed(); places = sprites.next()) {
      for (size_t number = 0; number < places.size() && !blender.is_closed(); ++number) {
        prefetch_to_read(&job.order.sprites[places[lesser(number + 6, places.size() - 1)]]);
        blender.add(job.order.sprites[places[number]]);
      }
    }
    blender.store();
  });
}

}  // namespace

template <>
void launch_tiles(const OwnQueue& queue, const BlendTiles& job) {
  (job.traits & kSphere) != 0 ? blend_tiles<true>(queue, job) : blend_tiles<false>(queue, job);
}

#if SPINDRIFT_VECTOR_BITS == 128  // one copy serves every width
std::shared_ptr<const Texture> make_texture(const Queue& /*queue*/, std::span<const vec4> texels, int width) {
  const auto owner = std::make_shared<std::pair<Texture, std::vector<Float4>>>();
  auto& [texture, copy] = *owner;
  copy.resize(texels.size() + width + 1);
  std::memcpy(copy.data(), texels.data(), texels.size_bytes());
  texture = {copy.data(), width};
  return {owner, &texture};
}
#endif

}  // namespace spindrift::kernels::cpu

// The tiles of the rasteriser on the CPU. A tile stays in L1, and a row's open pixels are the bits of a word, so
// a hidden sprite costs a few instructions.

#include <array>
#include <vector>

#include "kernels/device/cpu/launch.h"
#include "kernels/rendering/layers.h"

namespace spindrift::kernels::cpu {
namespace {

constexpr int kSide = 1 << kTileSideBits;

using RowMasks = std::array<uint32_t, kSide>;

/// For each byte, the places of the bits that are set.
constexpr auto kSetBits = [] {
  std::array<std::array<uint16_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned left = byte, count = 0; left != 0; left &= left - 1) table[byte][count++] = std::countr_zero(left);
  }
  return table;
}();

/// The pixels of a tile that lie inside an outline. Each pair of its sides cuts a run out of each row.
RowMasks rows_inside(const Outline& outline, ivec2 corner) {
  const auto inverse = [](float slope) { return 1 / (fabsf(slope) < 1e-9F ? 1e-9F : slope); };
  const vec2 run(inverse(outline.up.y), inverse(outline.up.x));
  const vec2 lean = vec2(outline.up.x, -outline.up.y) * run;
  const vec2 half = outline.reach * vec2(fabsf(run.x), fabsf(run.y));
  const vec2 middle = outline.centre - vec2(corner) - 0.5F;
  RowMasks masks;
  for (int row = 0; row < kSide; ++row) {
    const vec2 shift = lean * (static_cast<float>(row) - middle.y);
    const float after = greater(shift.x - half.x, shift.y - half.y) + middle.x;
    const float before = lesser(shift.x + half.x, shift.y + half.y) + middle.x;
    const auto first = static_cast<int>(clamped(after + 1, 0.0F, kSide - 1.0F));
    const auto last = static_cast<int>(clamped(before, 0.0F, kSide - 1.0F));
    masks[row] = (before > 0) & (after < kSide - 1) ? ~0U << first & ~0U >> (kSide - 1 - last) : 0;
  }
  return masks;
}

template <bool Spheres, class Pack>
class TileBlender {
 public:
  TileBlender(const BlendTiles& job, int tile)
      : job_(job),
        box_{job.grid.corner_of(tile), (job.grid.corner_of(tile) + kSide).with(job.grid.size, lesser<int>) - 1} {
    for_each_pixel([&](int column, int row, int pixel) {
      const auto layers = job.is_first_round ? Layers<Spheres>{} : job.planes.load<Spheres>(pixel);
      own_planes().store(row * kSide + column, layers);
      open_[row] |= layers.closed() ? 0 : 1U << column;
    });
    open_rows_ = static_cast<int>(kSide - std::ranges::count(open_, 0));
  }

  bool is_closed() const { return open_rows_ == 0; }

  void add(const Sprite& sprite) {
    const int count = list_pixels(Outline::of(sprite));
    if (count == 0) return;
    Shader shader = job_.shader;
    const Quad quad = shader.quad_of(sprite);
    const vec2 start = vec2(box_.first) + 0.5F;
    const auto shade = [&](int traits) {
      for (int first = 0; first < count; first += Pack::kPixels) {
        const Pack middles = Pack::unpack(&listed_[first]) + four(start, start);
        if (Spheres) shader.distance_at(quad, traits, middles).store(&distances_[first]);
        shader.shade(quad, traits, middles).store(&pieces_[first]);
      }
    };
    // The most common traits get specialised loops.
    if (quad.traits == 0) {
      shade(0);
    } else if (quad.traits == kTwoFrames) {
      shade(kTwoFrames);
    } else {
      shade(quad.traits);
    }

    const Cutoff cutoff = job_.cutoff;
    const int width = job_.grid.size.x;
    const int corner = box_.first.y * width + box_.first.x;
    for (int index = 0; index < count; ++index) {
      const int row = listed_[index] >> 8;
      const int column = listed_[index] & 0xFF;
      const int place = row * kSide + column;
      auto layers = own_planes().template load<Spheres>(place);
      layers.add(quad.distance, cutoff, [&] {
        const Fragment fragment{pieces_[index], Spheres ? distances_[index][0] : quad.distance};
        return shader.behind_meshes(fragment, quad, box_.first.x + column, box_.first.y + row,
                                    corner + row * width + column);
      });
      own_planes().store(place, layers);
      if (!layers.closed()) continue;
      open_[row] ^= 1U << column;
      if (open_[row] == 0) --open_rows_;
    }
  }

  void store() {
    for_each_pixel([&](int column, int row, int pixel) {
      job_.planes.store(pixel, own_planes().template load<Spheres>(row * kSide + column));
    });
  }

 private:
  static constexpr size_t kPixels = size_t{kSide} * kSide;

  LayerBuffers own_planes() { return {lights_.data(), depths_.data()}; }

  int list_pixels(const Outline& outline) {
    RowMasks masks = rows_inside(outline, box_.first);
    uint32_t columns = 0;
    uint32_t rows = 0;
    for (int row = 0; row < kSide; ++row) {
      masks[row] &= open_[row];
      columns |= masks[row];
      rows |= masks[row] != 0 ? 1U << row : 0;
    }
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

  void for_each_pixel(auto visit) const {
    for (int y = box_.first.y; y <= box_.last.y; ++y) {
      for (int x = box_.first.x; x <= box_.last.x; ++x)
        visit(x - box_.first.x, y - box_.first.y, y * job_.grid.size.x + x);
    }
  }

  const BlendTiles& job_;
  Window box_;
  std::array<Float4, kPixels> lights_;
  std::array<SphereDepths, Spheres ? kPixels : 0> depths_;
  // The open pixels that the current sprite touches.
  std::array<uint16_t, kPixels + 8 + Pack::kPixels> listed_;  // the row in the high byte
  alignas(64) std::array<Float4, kPixels + Pack::kPixels> pieces_;
  std::array<Float4, Spheres ? kPixels + Pack::kPixels : 0> distances_;
  RowMasks open_{};
  int open_rows_;
};

template <bool Spheres>
void blend_tiles(const Queue& queue, const BlendTiles& job) {
  share_out(queue, job.grid.tiles(), 2, [&job]<class Compress>(Lanes<Compress> /*lanes*/, int64_t first, int64_t last) {
    for (auto tile = static_cast<int>(first); tile < last; ++tile) {
      const uint32_t end = job.starts[tile + 1];
      if (job.starts[tile] == end && !job.is_first_round) continue;
      TileBlender<Spheres, PixelPack<Compress, 2>> blender(job, tile);
      for (uint32_t pair = job.starts[tile]; pair < end && !blender.is_closed(); ++pair) {
        __builtin_prefetch(&job.sprites[job.places[std::min(pair + 8, end - 1)]]);
        blender.add(job.sprites[job.places[pair]]);
      }
      blender.store();
      if (blender.is_closed()) job.close(tile);
    }
  });
}

}  // namespace

void launch_tiles(const Queue& queue, const BlendTiles& job) {
  job.planes.depths != nullptr ? blend_tiles<true>(queue, job) : blend_tiles<false>(queue, job);
}

std::shared_ptr<const Texture> make_texture(const Queue& /*queue*/, std::span<const vec4> texels, int width) {
  const auto owner = std::make_shared<std::pair<Texture, std::vector<Float4>>>();
  auto& [texture, copy] = *owner;
  copy.resize(texels.size() + width + 1);
  std::memcpy(copy.data(), texels.data(), texels.size_bytes());
  texture = {copy.data(), width};
  return {owner, &texture};
}

}  // namespace spindrift::kernels::cpu

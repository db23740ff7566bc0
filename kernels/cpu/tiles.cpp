// The tiles of the rasteriser on the CPU. A tile stays in L1, and a row's open pixels are the bits of a word, so
// a hidden sprite costs a few instructions.

#include <array>
#include <vector>

#include "kernels/cpu/launch.h"
#include "kernels/drawing/layers.h"

namespace spindrift::kernels::cpu {
namespace {

constexpr int kSide = 1 << kTileSideBits;

/// The bits from `first` to `last`, which are from 0 to 32 and from -1 to 31.
uint32_t bits_between(int first, int last) {
  return static_cast<uint32_t>(~uint64_t{0} << first & ((uint64_t{1} << (last + 1)) - 1));
}

/// The pixels of each row that lie inside a turned outline.
class Rows {
 public:
  Rows(const Outline& outline, int left) {
    const auto inverse = [](float slope) { return 1 / (fabsf(slope) < 1e-6F ? 1e-6F : slope); };
    const vec2 run(inverse(outline.up.y), inverse(outline.up.x));
    const vec2 lean = vec2(outline.up.x, -outline.up.y) * run;
    const vec2 half = outline.reach * glm::abs(run);
    lean_ = four(lean, lean);
    sides_ = four(-half, half + 1.0F);
    middle_ = outline.centre - vec2(left, 0) - 0.5F;
  }

  uint32_t operator[](int y) const {
    const Float4 edges = lean_ * (static_cast<float>(y) - middle_.y) + sides_ + middle_.x;
    const Int4 ends = __builtin_convertvector(clamped(edges + four(1, 1, 0, 0), four(0), four(kSide)), Int4);
    return bits_between(std::max(ends[0], ends[1]), std::min(ends[2], ends[3]) - 1);
  }

 private:
  Float4 lean_;
  Float4 sides_;
  vec2 middle_;
};

template <bool Spheres>
class TileBlender {
 public:
  TileBlender(const BlendTiles& job, int tile)
      : job_(job), box_{job.grid.corner_of(tile), glm::min(job.grid.corner_of(tile) + kSide, job.grid.size) - 1} {
    for_each_pixel([&](int column, int row, int pixel) {
      const auto layers = job.is_first_round ? Layers<Spheres>{} : job.planes.load<Spheres>(pixel);
      own_planes().store(row * kSide + column, layers);
      open_[row] |= layers.closed() ? 0 : 1U << column;
    });
    open_rows_ = static_cast<int>(kSide - std::ranges::count(open_, 0));
  }

  bool is_closed() const { return open_rows_ == 0; }

  void add(const Sprite& sprite) {
    const Outline outline = Outline::of(sprite);
    Window box = outline.pixels_within(box_);
    if (box.first.x > box.last.x) return;
    const uint32_t columns = bits_between(box.first.x - box_.first.x, box.last.x - box_.first.x);
    while (box.first.y <= box.last.y && (open_[box.first.y - box_.first.y] & columns) == 0) ++box.first.y;
    if (box.first.y > box.last.y) return;

    Shader shader = job_.shader;
    const Quad quad = shader.quad_of(sprite);
    const Rows rows(outline, box_.first.x);
    const Cutoff cutoff = job_.cutoff;
    const glm::ivec2 corner = box_.first;
    const int width = job_.grid.size.x;
    with_traits(quad.traits, [&](int traits) {
      for (int y = box.first.y; y <= box.last.y; ++y) {
        const int row = y - corner.y;
        uint32_t left = open_[row] & columns;
        if (outline.up.x != 0 && left != 0) left &= rows[y];
        for (; left != 0; left &= left - 1) {
          const int column = std::countr_zero(left);
          const int x = corner.x + column;
          auto layers = own_planes().template load<Spheres>(row * kSide + column);
          layers.add(quad.distance, cutoff, [&] { return shader.fragment_at(quad, traits, x, y, y * width + x); });
          own_planes().store(row * kSide + column, layers);
          if (layers.closed() && (open_[row] ^= 1U << column) == 0) --open_rows_;
        }
      }
    });
  }

  void store() {
    for_each_pixel([&](int column, int row, int pixel) {
      job_.planes.store(pixel, own_planes().template load<Spheres>(row * kSide + column));
    });
  }

 private:
  static constexpr size_t kPixels = size_t{kSide} * kSide;

  LayerPlanes own_planes() { return {lights_.data(), depths_.data()}; }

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
  std::array<uint32_t, kSide> open_{};
  int open_rows_;
};

template <bool Spheres>
void blend_tiles(const Queue& queue, const BlendTiles& job) {
  share_out(queue, job.grid.tiles(), 2, [&job](auto /*lanes*/, int64_t first, int64_t last) {
    for (auto tile = static_cast<int>(first); tile < last; ++tile) {
      const uint32_t end = job.starts[tile + 1];
      if (job.starts[tile] == end && !job.is_first_round) continue;
      TileBlender<Spheres> blender(job, tile);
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

// The tiles of the rasteriser on a GPU. A block has a tile, or a segment of a crowded one. It makes a batch of quads
// ready in shared memory, and then each half of a warp shades only those that touch a patch of 4 by 4 pixels.

#include <cub/block/block_scan.cuh>

#include "kernels/device/cuda/launch.h"
#include "kernels/rendering/layers.h"

namespace spindrift::kernels::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kHalfWarp = kWarp / 2;
constexpr int kWarps = kThreads / kWarp;
constexpr int kTilePixels = kTileSide * kTileSide;
constexpr int kPixelsInThread = kTilePixels / kThreads;
constexpr int kPatchSide = 4;
constexpr int kPatchesInRow = kTileSide / kPatchSide;
constexpr int kBatch = 192;  // as many quads as static shared memory holds

/// All that most scenes need. Their kernel has no code for the rest, or for meshes.
constexpr int kPlainTraits = kTwoFrames | kTwoLevels | kFlat;

using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

struct Shared {
  Quad quads[kBatch];
  uint32_t numbers[kBatch];                // of the batch's sprites, from the nearest of all
  uint8_t patches[kPatchesInRow][kBatch];  // for each row of them, a bit for each that a quad touches
  uint8_t lists[kWarps][2][kBatch];        // the quads of each half of a warp
  Scan::TempStorage scan;
};

SPINDRIFT_DEVICE int lane() { return static_cast<int>(threadIdx.x % kWarp); }
SPINDRIFT_DEVICE int warp() { return static_cast<int>(threadIdx.x / kWarp); }

/// A thread's pixel within the tile. Four lanes in a row make a square, which the texture unit fetches together.
SPINDRIFT_DEVICE ivec2 pixel_in_tile(int turn) {
  const ivec2 patch(warp() % 4 * 2 + lane() / kHalfWarp, turn * 2 + warp() / 4);
  return patch * kPatchSide + ivec2(lane() % 2 + lane() / 4 % 2 * 2, lane() / 2 % 2 + lane() / 8 % 2 * 2);
}

/// Takes a tile's sprites from its bits. Each thread looks at 128 at a time.
class TileSprites {
 public:
  SPINDRIFT_DEVICE TileSprites(const TileBins& bins, ivec2 tile, uint32_t sprites, int segment, int segments)
      : column_(reinterpret_cast<const ulonglong2*>(bins.of_column(tile.x))),
        row_(reinterpret_cast<const ulonglong2*>(bins.of_row(tile.y))) {
    const uint64_t groups = (sprites + kGroup - 1) / kGroup;
    next_ = static_cast<uint32_t>(groups * segment / segments);
    end_ = static_cast<uint32_t>(groups * (segment + 1) / segments);
  }

  /// Fills `shared.numbers`, and returns how many there are.
  SPINDRIFT_DEVICE int next_batch(Shared& shared) {
    for (;;) {
      for (; (low_ | high_) != 0 && place_ < kBatch; ++place_) {
        const uint32_t group = next_ - kThreads + threadIdx.x;
        shared.numbers[place_] = group * kGroup + (low_ != 0 ? __ffsll(low_) - 1 : __ffsll(high_) + 63);
        if (low_ == 0) high_ &= high_ - 1;
        low_ &= low_ - 1;
      }
      if (found_ >= kBatch || next_ >= end_) break;
      const uint32_t group = std::exchange(next_, next_ + kThreads) + threadIdx.x;
      if (group < end_) {
        const ulonglong2 column = column_[group];
        const ulonglong2 row = row_[group];
        low_ = column.x & row.x;
        high_ = column.y & row.y;
      }
      if (__syncthreads_or((low_ | high_) != 0) == 0) continue;
      int total = 0;
      Scan(shared.scan).ExclusiveSum(__popcll(low_) + __popcll(high_), place_, total);
      place_ += std::exchange(found_, found_ + total);
    }
    __syncthreads();
    const int count = min(found_, kBatch);
    found_ -= count;
    place_ -= count;
    return count;
  }

 private:
  static constexpr uint32_t kGroup = 128;

  const ulonglong2* column_;
  const ulonglong2* row_;
  uint32_t next_;  // in groups
  uint32_t end_;
  uint64_t low_ = 0;  // this thread's bits that are not yet taken
  uint64_t high_ = 0;
  int place_ = 0;  // of the first of those, in the batch
  int found_ = 0;  // by all threads, and not yet handed out
};

/// Lists the quads that touch each of this warp's two patches in a row, and returns how many this thread's patch has.
SPINDRIFT_DEVICE int list_quads(Shared& shared, int patch_row, int quads) {
  const int half = lane() / kHalfWarp;
  const uint32_t own_half = 0xFFFFU << half * kHalfWarp;
  const uint32_t earlier = ((1U << lane()) - 1) & own_half;
  const uint32_t own_patch = 1U << (warp() % 4 * 2 + half);
  uint8_t* list = shared.lists[warp()][half];
  int count = 0;
  __syncwarp();
  for (int first = 0; first < quads; first += 4 * kHalfWarp) {
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      const int quad = first + part * kHalfWarp + lane() % kHalfWarp;
      const bool touches = (shared.patches[patch_row][quad] & own_patch) != 0;
      const uint32_t all = __ballot_sync(kWholeWarp, touches);
      if (touches) list[count + __popc(all & earlier)] = quad;
      count += __popc(all & own_half);
    }
  }
  __syncwarp();
  return count;
}

template <int Traits>
__global__ void __launch_bounds__(kThreads, (Traits & kSphere) != 0  ? 2
                                            : Traits == kPlainTraits ? 4
                                                                     : 3)
    blend_tiles(const __grid_constant__ BlendTiles job) {
  __shared__ Shared shared;
  await_earlier_kernels();
  const int spare = static_cast<int>(blockIdx.x) - job.bins.tiles();
  if (spare >= 0 && spare >= static_cast<int>(*job.crowding.spares_used)) return;
  const auto [tile, segment] =
      spare >= 0 ? job.crowding.segments[spare] : Crowding::Segment{static_cast<int>(blockIdx.x), 0};
  const uint32_t total = *job.order.count;
  const uint32_t load = job.crowding.loads != nullptr ? job.crowding.loads[tile] : 0;
  const ivec2 corner = job.bins.place_of(tile) * kTileSide;
  const ivec2 size = job.bins.size;
  Shader shader = job.shader;
  if (Traits == kPlainTraits) shader.mesh_distances = nullptr;

  Layers<(Traits & kSphere) != 0> layers[kPixelsInThread];
#pragma unroll
  for (int turn = 0; turn < kPixelsInThread; ++turn) {
    const ivec2 at = corner + pixel_in_tile(turn);
    if (at.x >= size.x || at.y >= size.y) layers[turn].light = four(1);
  }

  TileSprites sprites(job.bins, job.bins.place_of(tile), total, segment,
                      1 + static_cast<int>(load / Crowding::load_of_segment(total)));
  for (int quads = sprites.next_batch(shared); quads > 0; quads = sprites.next_batch(shared)) {
    int traits = 0;
    if (static_cast<int>(threadIdx.x) < quads) {
      const Sprite sprite = job.order.sprites[job.order.place_behind(shared.numbers[threadIdx.x], total)];
      const Quad quad = shader.quad_of(sprite, Traits);
      shared.quads[threadIdx.x] = quad;
      traits = quad.traits;
      const RowSpans spans(Outline::of(sprite), corner, kPatchSide);
#pragma unroll
      for (int row = 0; row < kPatchesInRow; ++row)
        shared.patches[row][threadIdx.x] = spans.in_row<kPatchesInRow>(static_cast<float>(row));
    } else if (threadIdx.x < kBatch) {
      for (auto& row : shared.patches) row[threadIdx.x] = 0;
    }
    const bool is_varied = __syncthreads_or(traits & ~kTwoFrames) != 0;
    const bool fades = __syncthreads_or(traits) != 0;

    bool is_closed = true;
#pragma unroll 1
    for (int turn = 0; turn < kPixelsInThread; ++turn) {
      // Registers cannot be indexed, so the pixels take turns in the first of them.
      auto own = layers[0];
      if (__all_sync(kWholeWarp, own.closed()) == 0) {
        const ivec2 at = corner + pixel_in_tile(turn);
        const uint8_t* next = shared.lists[warp()][lane() / kHalfWarp];
        const uint8_t* end = next + list_quads(shared, pixel_in_tile(turn).y / kPatchSide, quads);
        const auto blend = [&](auto traits_of) {
          for (bool is_done = own.closed(); next < end && !is_done; ++next) {
            const Quad& quad = shared.quads[*next];
            shader.shade_pixel(quad, traits_of(quad), at.x, at.y, at.y * size.x + at.x, [&](const Fragment& fragment) {
              is_done = own.add(fragment, quad.distance, job.cutoff);
            });
          }
        };
        // A quad with one frame comes to no harm from a fade by 0, and the halves of a warp then never diverge.
        if (is_varied) {
          blend([](const Quad& quad) { return quad.traits & Traits; });
        } else if (fades) {
          blend([](const Quad& /*quad*/) { return kTwoFrames; });
        } else {
          blend([](const Quad& /*quad*/) { return 0; });
        }
      }
      is_closed &= own.closed();
#pragma unroll
      for (int other = 1; other < kPixelsInThread; ++other) layers[other - 1] = layers[other];
      layers[kPixelsInThread - 1] = own;
    }
    if (__syncthreads_and(is_closed) != 0) break;
  }

#pragma unroll
  for (int turn = 0; turn < kPixelsInThread; ++turn) {
    const ivec2 at = corner + pixel_in_tile(turn);
    if (spare >= 0) {
      job.segment_lights[spare * kTilePixels + turn * kThreads + threadIdx.x] = layers[turn].light;
    } else if (at.x < size.x && at.y < size.y) {
      job.lights[at.y * size.x + at.x] = layers[turn].flattened();
    }
  }
}

/// Lays each split tile over its farther segments. The blocks that have its second segment do that, a quarter each.
__global__ void __launch_bounds__(kThreads) merge_segments(const __grid_constant__ BlendTiles job) {
  __shared__ int spares[Crowding::kSpareBlocks + 1];  // of each of the tile's segments
  await_earlier_kernels();
  const auto used = static_cast<int>(*job.crowding.spares_used);
  const auto own = static_cast<int>(blockIdx.x / kPixelsInThread);
  if (own >= used || job.crowding.segments[own].number != 1) return;
  const int tile = job.crowding.segments[own].tile;
  for (auto spare = static_cast<int>(threadIdx.x); spare < used; spare += kThreads) {
    if (job.crowding.segments[spare].tile == tile) spares[job.crowding.segments[spare].number] = spare;
  }
  __syncthreads();

  const auto turn = static_cast<int>(blockIdx.x % kPixelsInThread);
  const ivec2 at = job.bins.place_of(tile) * kTileSide + pixel_in_tile(turn);
  if (at.x >= job.bins.size.x || at.y >= job.bins.size.y) return;
  Float4 light = job.lights[at.y * job.bins.size.x + at.x];
  const uint32_t last = job.crowding.loads[tile] / Crowding::load_of_segment(*job.order.count);
  for (uint32_t number = 1; number <= last; ++number)
    light = mul_add(job.segment_lights[spares[number] * kTilePixels + turn * kThreads + threadIdx.x],
                    four(1 - light[3]), light);
  job.lights[at.y * job.bins.size.x + at.x] = light;
}

}  // namespace

void launch_tiles(const Queue& queue, const BlendTiles& job) {
  const bool splits = job.crowding.loads != nullptr;
  const int64_t threads = int64_t{job.bins.tiles() + (splits ? Crowding::kSpareBlocks : 0)} * kThreads;
  if ((job.traits & kSphere) != 0) {
    start<blend_tiles<kAllTraits>>(queue, threads, kThreads, job);
  } else if ((job.traits & ~kPlainTraits) != 0 || job.shader.mesh_distances != nullptr) {
    start<blend_tiles<kAllTraits & ~kSphere>>(queue, threads, kThreads, job);
  } else {
    start<blend_tiles<kPlainTraits>>(queue, threads, kThreads, job);
  }
  if (splits) start<merge_segments>(queue, int64_t{Crowding::kSpareBlocks} * kTilePixels, kThreads, job);
}

}  // namespace spindrift::kernels::cuda

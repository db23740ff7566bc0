#include "host/rendering/rasteriser.h"

namespace spindrift {
namespace {

/// A short first round closes tiles early, and the sprites behind them then cost next to nothing. But each round
/// reads and writes the picture, and on a GPU the host must also wait to learn the round's size.
struct RoundLimits {
  size_t first_sprites;
  size_t most_sprites;
  uint32_t most_pairs;  // more than a sprite can have in the largest picture
};
constexpr RoundLimits kOnCpu{1 << 16, 1 << 20, 1 << 21};
constexpr RoundLimits kOnGpu{1 << 20, 1 << 23, 1 << 22};

const RoundLimits& limits_on(const kernels::Device& device) { return device.is_cuda() ? kOnGpu : kOnCpu; }

}  // namespace

Rasteriser::Rasteriser(const RenderContext& context, bool has_spheres)
    : context_(context),
      has_spheres_(has_spheres),
      round_(context.device.allocate<kernels::Round>(1)),
      closed_(context.buffer<uint8_t>()),
      pair_starts_(context.buffer<uint32_t>()),
      run_starts_(context.buffer<uint32_t>()),
      depths_(context.buffer<kernels::SphereDepths>()),
      pairs_(context.sort_buffers()) {}

kernels::LayerBuffers Rasteriser::draw(std::span<const kernels::Sprite> sprites, glm::ivec2 size,
                                       const kernels::Shader& shader, const kernels::Cutoff& cutoff,
                                       kernels::Float4* lights) {
  if (sprites.empty()) return {};
  kernels::Device& device = context_.device;
  kernels::TileGrid grid{size, device.is_cuda() ? kernels::cuda::kTileSideBits : kernels::cpu::kTileSideBits, nullptr};
  grid.closed = closed_.reserve(grid.tiles());
  device.fill(grid.closed, 0, grid.tiles());
  device.fill(round_.get(), 0, sizeof(kernels::Round));
  const kernels::LayerBuffers planes{lights, has_spheres_ ? depths_.reserve(int64_t{size.x} * size.y) : nullptr};

  bool is_first = true;
  for (size_t window = limits_on(device).first_sprites; !sprites.empty();) {
    const kernels::Round round = plan_round(grid, sprites.first(std::min(window, sprites.size())));
    if (std::cmp_equal(round.closed_tiles, grid.tiles())) break;
    if (round.pairs > 0) {
      run_round(round, {grid, shader, cutoff, planes, std::exchange(is_first, false), sprites.data(), nullptr, nullptr,
                        round_.get()});
    }
    sprites = sprites.subspan(round.sprites);
    window = std::min(size_t{2} * round.sprites, limits_on(device).most_sprites);
  }
  return is_first ? kernels::LayerBuffers{} : planes;
}

kernels::Round Rasteriser::plan_round(const kernels::TileGrid& grid, std::span<const kernels::Sprite> sprites) {
  kernels::Device& device = context_.device;
  const auto count = static_cast<int>(sprites.size());
  uint32_t* starts = pair_starts_.reserve(count + 1);
  context_.stages.run("bin", [&] {
    device.for_each(count, kernels::CountPairs{grid, sprites.data(), starts});
    device.scan(starts, count + 1);
    device.for_each(1, kernels::EndRound{{starts, count + 1}, limits_on(device).most_pairs, round_.get()});
  });
  kernels::Round round{};
  device.download(&round, round_.get(), sizeof(round));
  return round;
}

void Rasteriser::run_round(const kernels::Round& round, kernels::BlendTiles job) {
  kernels::Device& device = context_.device;
  const int tiles = job.grid.tiles();
  const kernels::SortArrays pairs = pairs_.reserve(round.pairs);
  uint32_t* starts = run_starts_.reserve(tiles + 1);
  context_.stages.run("bin", [&] {
    device.for_each(round.sprites,
                    kernels::WritePairs{job.grid, job.sprites, pair_starts_.data(), pairs.keys[0], pairs.values[0]});
    const int side = device.sort(pairs, round.pairs, static_cast<int>(std::bit_width(static_cast<uint32_t>(tiles))));
    device.for_each(tiles + 1, kernels::FindRuns{{pairs.keys[side], static_cast<int>(round.pairs)}, starts});
    job.places = pairs.values[side];
    job.starts = starts;
  });
  context_.stages.run("blend", [&] { device.on_either([&](const auto& queue) { launch_tiles(queue, job); }); });
}

}  // namespace spindrift

// The tiles of the rasteriser on a GPU. A block has a tile and a thread has a pixel. The block makes quads ready in
// shared memory, and then each warp shades only those that touch its own 8 by 4 pixels.

#include <cuda_fp16.h>

#include "kernels/device/cuda/launch.h"
#include "kernels/rendering/layers.h"

namespace spindrift::kernels::cuda {
namespace {

constexpr int kSide = 1 << kTileSideBits;
constexpr int kThreads = kSide * kSide;
constexpr int kPatchWidth = 8;
constexpr int kPatchHeight = kWarp / kPatchWidth;

SPINDRIFT_DEVICE ivec2 patch_of(int warp) { return {warp % 2 * kPatchWidth, warp / 2 * kPatchHeight}; }

/// A mask with a bit for each warp whose patch of pixels the outline may touch.
SPINDRIFT_DEVICE uint8_t patches_met(const Outline& outline, ivec2 corner) {
  uint8_t met = 0;
  for (int warp = 0; warp < kThreads / kWarp; ++warp) {
    met |= outline.meets(corner + patch_of(warp), {kPatchWidth, kPatchHeight}) ? 1 << warp : 0;
  }
  return met;
}

template <bool Spheres>
__global__ void __launch_bounds__(kThreads, Spheres ? 3 : 4) blend_tiles(const __grid_constant__ BlendTiles job) {
  __shared__ __align__(16) std::byte storage[kThreads * sizeof(Quad)];
  __shared__ uint8_t patches[kThreads];
  auto* quads = reinterpret_cast<Quad*>(storage);
  const auto tile = static_cast<int>(blockIdx.x);
  const auto warp = static_cast<int>(threadIdx.x / kWarp);
  const auto lane = static_cast<int>(threadIdx.x % kWarp);
  const ivec2 corner = job.grid.corner_of(tile);
  const ivec2 at = corner + patch_of(warp) + ivec2(lane % kPatchWidth, lane / kPatchWidth);
  const bool inside = at.x < job.grid.size.x && at.y < job.grid.size.y;
  const int pixel = at.y * job.grid.size.x + at.x;

  await_earlier_kernels();
  const uint32_t end = job.starts[tile + 1];
  if (job.starts[tile] == end && !job.is_first_round) return;
  Shader shader = job.shader;
  Layers<Spheres> layers;
  if (!inside) layers.light = four(1);
  if (inside && !job.is_first_round) layers = job.planes.load<Spheres>(pixel);

  bool is_closed = false;
  for (uint32_t first = job.starts[tile]; first < end && !is_closed; first += kThreads) {
    patches[threadIdx.x] = 0;
    if (first + threadIdx.x < end) {
      const Sprite sprite = job.sprites[job.places[first + threadIdx.x]];
      quads[threadIdx.x] = shader.quad_of(sprite);
      patches[threadIdx.x] = patches_met(Outline::of(sprite), corner);
    }
    __syncthreads();
    for (int group = 0; group < kThreads && __all_sync(kWholeWarp, layers.closed()) == 0; group += kWarp) {
      for (uint32_t left = __ballot_sync(kWholeWarp, patches[group + lane] >> warp & 1); left != 0; left &= left - 1) {
        const Quad& quad = quads[group + __ffs(static_cast<int>(left)) - 1];
        if (layers.closed()) continue;
        layers.add(quad.distance, job.cutoff, [&] { return shader.fragment_at(quad, quad.traits, at.x, at.y, pixel); });
      }
    }
    is_closed = __syncthreads_and(layers.closed()) != 0;
  }
  if (inside) job.planes.store(pixel, layers);
  if (is_closed && threadIdx.x == 0) job.close(tile);
}

struct TextureOwner {
  TextureOwner() = default;
  TextureOwner(const TextureOwner&) = delete;
  TextureOwner& operator=(const TextureOwner&) = delete;
  ~TextureOwner() {
    if (texture.object != 0) cudaDestroyTextureObject(texture.object);
    cudaFreeArray(array);
  }

  cudaArray_t array = nullptr;
  Texture texture;
};

}  // namespace

void launch_tiles(const Queue& queue, const BlendTiles& job) {
  const int64_t threads = int64_t{job.grid.tiles()} * kThreads;
  if (job.planes.depths != nullptr) return start<blend_tiles<true>>(queue, threads, kThreads, job);
  start<blend_tiles<false>>(queue, threads, kThreads, job);
}

std::shared_ptr<const Texture> make_texture(const Queue& queue, std::span<const vec4> texels, int width) {
  const std::vector<__half> halves(&texels.front().x, &texels.front().x + 4 * texels.size());
  const size_t height = texels.size() / width;
  const size_t row_bytes = 4 * sizeof(__half) * width;
  const auto owner = std::make_shared<TextureOwner>();
  const cudaChannelFormatDesc format = cudaCreateChannelDescHalf4();
  check(cudaSetDevice(queue.ordinal), "select the device");
  check(cudaMallocArray(&owner->array, &format, width, height), "allocate the sprites' images");
  check(cudaMemcpy2DToArrayAsync(owner->array, 0, 0, halves.data(), row_bytes, row_bytes, height,
                                 cudaMemcpyHostToDevice, queue.stream),
        "copy the sprites' images");
  check(cudaStreamSynchronize(queue.stream), "copy the sprites' images");

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = owner->array;
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t object = 0;
  check(cudaCreateTextureObject(&object, &resource, &sampling, nullptr), "make a texture");
  owner->texture.object = object;
  return {owner, &owner->texture};
}

}  // namespace spindrift::kernels::cuda

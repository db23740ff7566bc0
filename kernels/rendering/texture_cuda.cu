#include <cuda_fp16.h>

#include "kernels/device/cuda/check.h"
#include "kernels/rendering/shader.h"

namespace spindrift::kernels::cuda {
namespace {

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

#include "viewer/shared_buffer.h"

#if SPINDRIFT_HAS_CUDA
#include <cuda_gl_interop.h>

#include "kernels/device/cuda/check.h"
#endif

namespace spindrift::viewer {

SharedBuffer::SharedBuffer(Simulation& simulation, bool try_interop, GLbitfield access, size_t bytes)
    : simulation_(simulation),
      try_interop_(try_interop && simulation.options().device == DeviceKind::cuda),
      access_(access) {
  allocate(bytes);
}

void SharedBuffer::reserve(size_t bytes) {
  if (bytes > bytes_) allocate(bytes_ == 0 ? bytes : bytes + bytes / 4);
}

void SharedBuffer::allocate(size_t bytes) {
  resource_.reset();
  buffer_ = {};
  bytes_ = 0;
#if SPINDRIFT_HAS_CUDA
  if (try_interop_) {
    // A buffer that the host can map may be kept in the host's memory, so this one has no such flag.
    buffer_ = make_buffer(bytes, nullptr);
    kernels::cuda::check(cudaSetDevice(simulation_.options().cuda_device), "select the device");
    cudaGraphicsResource* registered = nullptr;
    if (cudaGraphicsGLRegisterBuffer(&registered, buffer_, cudaGraphicsRegisterFlagsNone) == cudaSuccess) {
      resource_ = {registered, &cudaGraphicsUnregisterResource};
    } else {
      refusal_ = cudaGetErrorString(cudaGetLastError());
    }
  }
#endif
  try_interop_ = is_shared();
  if (!is_shared()) buffer_ = make_buffer(bytes, nullptr, access_);
  bytes_ = bytes;
}

void SharedBuffer::map_on_host(Run run, GLbitfield access, const Use& use) {
  void* mapped =
      glMapNamedBufferRange(buffer_, static_cast<GLintptr>(run.first_byte), static_cast<GLsizeiptr>(run.bytes), access);
  check_gl("map a buffer");
  const GlObject mapping(buffer_, [](GLuint buffer) { glUnmapNamedBuffer(buffer); });
  use({static_cast<std::byte*>(mapped), run.bytes});
}

void SharedBuffer::download(std::span<const std::byte> contents, size_t first_byte) {
  if (contents.empty()) return;
  map_on_host({first_byte, contents.size()}, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT,
              [&](std::span<std::byte> mapped) { simulation_.download(contents, mapped.data()); });
}

void SharedBuffer::fill(const std::vector<Run>& changes, const Use& write) {
  if (is_shared()) return lend(write);
  const std::span<std::byte> memory = simulation_.own_frame_memory();
  write(memory);
  for (const auto& [first_byte, bytes] : changes) download(memory.subspan(first_byte, bytes), first_byte);
}

void SharedBuffer::copy_in(std::span<const std::byte> contents) {
  reserve(contents.size());
  if (!is_shared()) return download(contents, 0);
#if SPINDRIFT_HAS_CUDA
  lend([&](std::span<std::byte> memory) {
    kernels::cuda::check(cudaMemcpyAsync(memory.data(), contents.data(), contents.size(), cudaMemcpyDeviceToDevice,
                                         simulation_.options().stream),
                         "copy to the shared buffer");
  });
#endif
}

void SharedBuffer::lend(const Use& use) {
  if (!is_shared()) return map_on_host({0, bytes_}, access_, use);
#if SPINDRIFT_HAS_CUDA
  cudaStream_t stream = simulation_.options().stream;
  cudaGraphicsResource* resource = resource_.get();
  kernels::cuda::check(cudaGraphicsMapResources(1, &resource, stream), "map the shared buffer");
  const auto unmap = [stream](cudaGraphicsResource* mapped) { cudaGraphicsUnmapResources(1, &mapped, stream); };
  const std::unique_ptr<cudaGraphicsResource, decltype(unmap)> mapping(resource, unmap);
  void* memory = nullptr;
  size_t bytes = 0;
  kernels::cuda::check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource), "find the shared buffer");
  use({static_cast<std::byte*>(memory), bytes});
#endif
}

std::optional<int> cuda_device_of_context() {
#if SPINDRIFT_HAS_CUDA
  unsigned count = 0;
  int device = 0;
  if (cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) == cudaSuccess && count > 0) return device;
  cudaGetLastError();
#endif
  return std::nullopt;
}

}  // namespace spindrift::viewer

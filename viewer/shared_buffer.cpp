#include "viewer/shared_buffer.h"

#if SPINDRIFT_HAS_CUDA
#include <cuda_gl_interop.h>

#include "kernels/cuda/check.h"
#endif

namespace spindrift::viewer {

void SharedBuffer::fill_by_copy(const std::vector<Run>& changes, const Write& write) {
  const std::span<std::byte> memory = simulation_.own_frame_memory();
  write(memory);
  for (const auto& [first_byte, bytes] : changes) {
    if (bytes == 0) continue;
    const GLbitfield discard = bytes == memory.size() ? GL_MAP_INVALIDATE_BUFFER_BIT : GL_MAP_INVALIDATE_RANGE_BIT;
    void* mapped = glMapNamedBufferRange(buffer_, static_cast<GLintptr>(first_byte), static_cast<GLsizeiptr>(bytes),
                                         GL_MAP_WRITE_BIT | discard);
    check_gl("map the frame's buffer");
    simulation_.download(memory.subspan(first_byte, bytes), static_cast<std::byte*>(mapped));
    glUnmapNamedBuffer(buffer_);
  }
}

SharedBuffer::SharedBuffer(Simulation& simulation, [[maybe_unused]] bool try_interop)
    : simulation_(simulation), buffer_(make_buffer(simulation.frame_layout().bytes, nullptr, GL_MAP_WRITE_BIT)) {
#if SPINDRIFT_HAS_CUDA
  if (!try_interop || simulation.options().device != DeviceKind::cuda) return;
  // A buffer that the host can map may be kept in the host's memory, so this is another.
  GlObject on_device = make_buffer(simulation.frame_layout().bytes, nullptr);
  kernels::cuda::check(cudaSetDevice(simulation.options().cuda_device), "select the device");
  if (cudaGraphicsGLRegisterBuffer(&resource_, on_device, cudaGraphicsRegisterFlagsNone) == cudaSuccess) {
    buffer_ = std::move(on_device);
  } else {
    resource_ = nullptr;
    refusal_ = cudaGetErrorString(cudaGetLastError());
  }
#endif
}

#if SPINDRIFT_HAS_CUDA

SharedBuffer::~SharedBuffer() {
  if (is_shared()) cudaGraphicsUnregisterResource(resource_);
}

void SharedBuffer::fill(const std::vector<Run>& changes, const Write& write) {
  if (!is_shared()) return fill_by_copy(changes, write);
  cudaStream_t stream = simulation_.options().stream;
  kernels::cuda::check(cudaGraphicsMapResources(1, &resource_, stream), "map the shared buffer");
  const auto unmap = [stream](cudaGraphicsResource* mapped) { cudaGraphicsUnmapResources(1, &mapped, stream); };
  const std::unique_ptr<cudaGraphicsResource, decltype(unmap)> mapping(resource_, unmap);
  void* memory = nullptr;
  size_t bytes = 0;
  kernels::cuda::check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource_), "find the shared buffer");
  write({static_cast<std::byte*>(memory), bytes});
}

std::optional<int> cuda_device_of_context() {
  unsigned count = 0;
  int device = 0;
  if (cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) == cudaSuccess && count > 0) return device;
  cudaGetLastError();
  return std::nullopt;
}

#else

SharedBuffer::~SharedBuffer() = default;
void SharedBuffer::fill(const std::vector<Run>& changes, const Write& write) { fill_by_copy(changes, write); }
std::optional<int> cuda_device_of_context() { return std::nullopt; }

#endif

}  // namespace spindrift::viewer

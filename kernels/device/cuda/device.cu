#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "kernels/device/allocator.h"
#include "kernels/device/cuda/check.h"

namespace spindrift::kernels {
namespace {

using cuda::check;

std::string version_name(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

/// The runtime returns the same error for a missing driver and an old one, so check the driver's version first.
void require_device(int ordinal) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw std::runtime_error("no NVIDIA driver is installed");
  if (driver / 1000 < CUDART_VERSION / 1000) {
    throw std::runtime_error("the NVIDIA driver supports CUDA " + version_name(driver) + ", and this program needs " +
                             version_name(CUDART_VERSION));
  }
  int count = 0;
  check(cudaGetDeviceCount(&count), "list the devices");
  if (ordinal < 0 || ordinal >= count) {
    throw std::runtime_error("there is no CUDA device " + std::to_string(ordinal) + "; they are numbered 0 to " +
                             std::to_string(count - 1));
  }
}

struct SaturatingSum {
  __device__ uint32_t operator()(uint32_t a, uint32_t b) const { return a + min(b, ~a); }
};

class CudaDevice final : public Device {
 public:
  CudaDevice(int ordinal, cudaStream_t stream, std::pmr::memory_resource* allocator) : allocator_(allocator) {
    constexpr size_t kScratchBytes = size_t{16} << 20;  // enough for a scan of 2^32 values
    is_cuda_ = true;
    cuda_ = {ordinal, stream, {}};
    scratch_ = allocate<std::byte>(kScratchBytes);
    cuda_.scratch = {scratch_.get(), kScratchBytes};
  }

  std::string description() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, cuda_.ordinal), "describe the device");
    return "cuda:" + std::to_string(cuda_.ordinal) + " (" + properties.name + ")";
  }

  size_t free_bytes() const override {
    size_t free = 0;
    size_t total = 0;
    select();
    check(cudaMemGetInfo(&free, &total), "measure free memory");
    return allocator_ != nullptr ? total : free;  // the caller's allocator may have memory in reserve
  }

  void upload(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override {
    copy(to, from, bytes);
    wait();
  }
  void copy(void* to, const void* from, size_t bytes) override {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, select()), "copy memory");
  }
  void fill(void* to, uint8_t value, size_t bytes) override {
    if (bytes > 0) check(cudaMemsetAsync(to, value, bytes, select()), "fill memory");
  }
  void wait() override { check(cudaStreamSynchronize(select()), "finish its work"); }

  void scan(uint32_t* values, int64_t count) override {
    size_t bytes = cuda_.scratch.size();
    check(cub::DeviceScan::ExclusiveScan(cuda_.scratch.data(), bytes, values, values, SaturatingSum{}, 0U,
                                         static_cast<uint32_t>(count), select()),
          "scan");
  }
  int sort(const SortArrays& arrays, int64_t count, int key_bits) override {
    size_t bytes = arrays.scratch.size();
    return sort_pairs(arrays, count, key_bits, bytes);
  }
  size_t sort_scratch_bytes(int64_t count) override {
    size_t bytes = 0;
    sort_pairs({}, count, 32, bytes);
    return bytes;
  }

  void mark(size_t number) override {
    select();
    while (marks_.size() <= number) {
      cudaEvent_t event = nullptr;
      check(cudaEventCreate(&event), "create an event");
      marks_.emplace_back(event, &cudaEventDestroy);
    }
    check(cudaEventRecord(marks_[number].get(), cuda_.stream), "record an event");
  }
  double milliseconds_between(size_t first_mark, size_t second_mark) override {
    float milliseconds = 0;
    check(cudaEventSynchronize(marks_[second_mark].get()), "finish its work");
    check(cudaEventElapsedTime(&milliseconds, marks_[first_mark].get(), marks_[second_mark].get()), "read its clock");
    return milliseconds;
  }

 private:
  cudaStream_t select() const {
    check(cudaSetDevice(cuda_.ordinal), "select the device");
    return cuda_.stream;
  }

  Buffer<void> allocate_bytes(size_t bytes) override {
    void* memory = nullptr;
    select();
    // cudaFree waits for work that still uses the memory, and the caller's allocator may not.
    if (allocator_ != nullptr)
      return allocate_from(*allocator_, bytes, [stream = cuda_.stream] { cudaStreamSynchronize(stream); });
    check(cudaMalloc(&memory, bytes), "allocate memory");
    return {memory, [](void* owned) { cudaFree(owned); }};
  }

  /// With no scratch, CUB only sets `bytes`.
  int sort_pairs(const SortArrays& arrays, int64_t count, int key_bits, size_t& bytes) {
    cub::DoubleBuffer<uint32_t> keys(arrays.keys[0], arrays.keys[1]);
    cub::DoubleBuffer<uint32_t> values(arrays.values[0], arrays.values[1]);
    check(cub::DeviceRadixSort::SortPairs(arrays.scratch.data(), bytes, keys, values, static_cast<uint32_t>(count), 0,
                                          key_bits, select()),
          "sort");
    return keys.selector;
  }

  std::pmr::memory_resource* allocator_;
  Buffer<std::byte> scratch_;
  std::vector<std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>> marks_;
};

}  // namespace

std::unique_ptr<Device> open_cuda(int ordinal, CUstream_st* stream, std::pmr::memory_resource* allocator) {
  require_device(ordinal);
  return std::make_unique<CudaDevice>(ordinal, stream, allocator);
}

}  // namespace spindrift::kernels

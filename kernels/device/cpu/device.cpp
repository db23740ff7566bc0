#include "kernels/device/device.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <limits>
#include <new>
#include <stdexcept>

#include "kernels/device/allocator.h"
#include "kernels/device/cpu/radix_sort.h"

namespace spindrift::kernels {
namespace {

/// The cores that this process may use, which under a batch scheduler are not all that there are.
int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class CpuDevice final : public Device {
 public:
  CpuDevice(int threads, int vector_bits, std::pmr::memory_resource* allocator)
      : allocator_(allocator), pool_(threads) {
    cpu_ = {threads, vector_bits, &pool_};
  }

  std::string description() const override {
    return "cpu (" + std::to_string(cpu_.threads) + (cpu_.threads == 1 ? " thread, " : " threads, ") +
           std::to_string(cpu_.vector_bits) + "-bit vectors)";
  }

  size_t free_bytes() const override {
    size_t available = std::numeric_limits<size_t>::max();
    std::ifstream report("/proc/meminfo");
    for (std::string word; report >> word;) {
      if (word == "MemAvailable:" && report >> available) available *= 1024;
    }
    size_t container_limit = 0;
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit) available = std::min(available, container_limit);
    rlimit process_limit{};
    getrlimit(RLIMIT_AS, &process_limit);
    return std::min<size_t>(available, process_limit.rlim_cur);
  }

  void upload(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, size_t bytes) override {
    constexpr size_t kPiece = size_t{32} << 20;
    pool_.for_each(static_cast<int64_t>((bytes + kPiece - 1) / kPiece), [&](int64_t piece) {
      const size_t done = piece * kPiece;
      std::memcpy(static_cast<char*>(to) + done, static_cast<const char*>(from) + done, std::min(kPiece, bytes - done));
    });
  }
  void fill(void* to, uint8_t value, size_t bytes) override { std::fill_n(static_cast<uint8_t*>(to), bytes, value); }
  void wait() override {}

  void scan(uint32_t* values, int64_t count) override {
    uint64_t total = 0;
    for (uint32_t& value : std::span(values, count)) total += std::exchange(value, std::min<uint64_t>(total, ~0U));
  }
  int sort(const SortArrays& arrays, int64_t count, int key_bits) override {
    return cpu::radix_sort(arrays, count, key_bits, pool_);
  }
  size_t sort_scratch_bytes(int64_t /*count*/) override { return cpu::radix_sort_scratch_bytes(cpu_.threads); }

  void mark(size_t number) override {
    marks_.resize(std::max(marks_.size(), number + 1));
    marks_[number] = std::chrono::steady_clock::now();
  }
  double milliseconds_between(size_t first_mark, size_t second_mark) override {
    return std::chrono::duration<double, std::milli>(marks_[second_mark] - marks_[first_mark]).count();
  }

 private:
  Buffer<void> allocate_bytes(size_t bytes) override {
    if (allocator_ != nullptr) return allocate_from(*allocator_, bytes, [] {});
    // Huge pages spare a large buffer most of its page faults and TLB misses.
    constexpr size_t kHugePage = size_t{2} << 20;
    const auto alignment = static_cast<std::align_val_t>(bytes >= kHugePage ? kHugePage : 128);
    void* memory = operator new(bytes, alignment);
    if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
    return {memory, [alignment](void* owned) { operator delete(owned, alignment); }};
  }

  std::pmr::memory_resource* allocator_;
  cpu::ThreadPool pool_;
  std::vector<std::chrono::steady_clock::time_point> marks_;
};

}  // namespace

int widest_vector_bits() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return 512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) return 256;
#endif
  return 128;
}

std::unique_ptr<Device> open_cpu(int threads, int vector_bits) { return open_cpu(threads, vector_bits, nullptr); }
std::unique_ptr<Device> open_cuda(int ordinal, CUstream_st* stream) { return open_cuda(ordinal, stream, nullptr); }

std::unique_ptr<Device> open_cpu(int threads, int vector_bits, std::pmr::memory_resource* allocator) {
  if (vector_bits > widest_vector_bits()) {
    throw std::runtime_error("this CPU has no " + std::to_string(vector_bits) + "-bit vectors");
  }
  return std::make_unique<CpuDevice>(threads > 0 ? threads : usable_cores(),
                                     vector_bits > 0 ? vector_bits : widest_vector_bits(), allocator);
}

#if !SPINDRIFT_HAS_CUDA
std::unique_ptr<Device> open_cuda(int /*ordinal*/, CUstream_st* /*stream*/, std::pmr::memory_resource* /*allocator*/) {
  throw std::runtime_error("this program was built without the CUDA toolkit");
}
#endif

}  // namespace spindrift::kernels

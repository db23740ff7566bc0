#include "cli/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#if SPINDRIFT_HAS_CUDA
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#endif

namespace spindrift::cli {
namespace {

Machine describe_cpu() {
  Machine machine;
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; machine.processor.empty() && std::getline(cpus, line);) {
    if (line.starts_with("model name")) machine.processor = line.substr(line.find(':') + 1).erase(0, 1);
  }
  // `sysconf` gives the sum over an EPYC's chiplets, of which a core can use only its own.
  for (int index = 0;; ++index) {
    size_t kibibytes = 0;
    if (!(std::ifstream(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index)) >> kibibytes)) break;
    machine.cache_bytes = std::max(machine.cache_bytes, kibibytes << 10);
  }
  return machine;
}

#if SPINDRIFT_HAS_CUDA
void require(cudaError_t status, const char* action) {
  if (status != cudaSuccess) throw std::runtime_error(fmt::format("cannot {}: {}", action, cudaGetErrorString(status)));
}

Machine describe_gpu(int ordinal) {
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, ordinal), "describe the device");
  int cuda = 0;
  require(cudaDriverGetVersion(&cuda), "read the driver's version");
  std::string release;
  if (std::ifstream("/sys/module/nvidia/version") >> release) release += ", ";
  return {properties.name, fmt::format("{}CUDA {}.{}", release, cuda / 1000, cuda % 1000 / 10),
          static_cast<size_t>(properties.l2CacheSize)};
}
#endif

}  // namespace

Machine describe_machine([[maybe_unused]] const Options& options) {
#if SPINDRIFT_HAS_CUDA
  if (options.device == DeviceKind::cuda) return describe_gpu(options.cuda_device);
#endif
  return describe_cpu();
}

ThreadTimes thread_times() {
  ThreadTimes total;
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    ThreadTimes nanoseconds;
    std::ifstream(thread.path() / "schedstat") >> nanoseconds.running >> nanoseconds.waiting;
    total.running += nanoseconds.running * 1e-9;
    total.waiting += nanoseconds.waiting * 1e-9;
  }
  return total;
}

void switch_profiler(Simulation& simulation, [[maybe_unused]] bool on) {
  simulation.wait();
#if SPINDRIFT_HAS_CUDA
  if (simulation.options().device == DeviceKind::cuda)
    require(on ? cudaProfilerStart() : cudaProfilerStop(), "switch the profiler");
#endif
}

}  // namespace spindrift::cli

#include "host/device/devices.h"

#include <algorithm>

#include "host/device/stages.h"
#include "kernels/device/allocator.h"

namespace spindrift {

std::unique_ptr<kernels::Device> open_device(const Options& options) {
  if (options.memory != nullptr && options.device == DeviceKind::automatic) {
    throw InputError("Options::memory is of one kind of device; set Options::device to cpu or cuda");
  }
  if (options.device != DeviceKind::cpu) {
    try {
      return kernels::open_cuda(options.cuda_device, options.stream, options.memory);
    } catch (const std::runtime_error& error) {
      if (options.device == DeviceKind::cuda) throw std::runtime_error(std::string("cannot use CUDA: ") + error.what());
    }
  }
  return kernels::open_cpu(options.threads, options.vector_bits, options.memory);
}

std::string describe_device(const Options& options) { return open_device(options)->description(); }

double measure_copy_bandwidth(const Options& options) {
  const auto device = open_device(options);
  // Far more than any cache holds.
  const size_t bytes = std::min(size_t{device->is_cuda() ? 2048U : 256U} << 20, device->free_bytes() / 4);
  const auto from = device->allocate<std::byte>(bytes);
  const auto to = device->allocate<std::byte>(bytes);
  device->fill(from.get(), 0x5A, bytes);
  std::vector<double> times = Stages(*device).time_each(7, [&] { device->copy(to.get(), from.get(), bytes); });
  std::ranges::sort(times);
  return 2e3 * static_cast<double>(bytes) / times[times.size() / 2];
}

}  // namespace spindrift

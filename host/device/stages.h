#pragma once

#include "kernels/device/device.h"
#include "spindrift/timing.h"

namespace spindrift {

/// Names the stages of a device's work for Nsight, and times them on request.
class Stages {
 public:
  explicit Stages(kernels::Device& device) : device_(device) {}

  /// Stages do not nest.
  template <class Work>
  void run(const char* name, Work work) {
    const Scope scope(*this, name);
    work();
    if (timed_) device_.mark(2 * timed_->size() - 1);
  }

  bool is_timing() const { return timed_.has_value(); }
  std::vector<StageTime> time(const std::function<void()>& work);
  std::vector<double> time_each(int times, const std::function<void()>& work);

 private:
  struct Scope {
    Scope(Stages& stages, const char* name);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();
  };

  kernels::Device& device_;
  std::optional<std::vector<StageTime>> timed_;
};

}  // namespace spindrift

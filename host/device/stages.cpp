#include "host/device/stages.h"

#include <utility>

#if SPINDRIFT_HAS_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace spindrift {

Stages::Scope::Scope(Stages& stages, const char* name) {
  if (stages.timed_) {
    stages.device_.mark(2 * stages.timed_->size());
    stages.timed_->push_back({name, 0});
  }
#if SPINDRIFT_HAS_CUDA
  nvtxRangePushA(name);
#endif
}

Stages::Scope::~Scope() {
#if SPINDRIFT_HAS_CUDA
  nvtxRangePop();
#endif
}

std::vector<StageTime> Stages::time(const std::function<void()>& work) {
  timed_.emplace();
  work();
  std::vector<StageTime> stages = std::exchange(timed_, std::nullopt).value();
  for (size_t index = 0; index < stages.size(); ++index)
    stages[index].milliseconds = device_.milliseconds_between(2 * index, 2 * index + 1);
  return stages;
}

std::vector<double> Stages::time_each(int times, const std::function<void()>& work) {
  device_.mark(times);  // creates all the events now, outside the timed work
  for (int index = 0; index < times; ++index) {
    device_.mark(index);
    work();
  }
  device_.mark(times);
  std::vector<double> milliseconds(times);
  for (int index = 0; index < times; ++index) milliseconds[index] = device_.milliseconds_between(index, index + 1);
  return milliseconds;
}

}  // namespace spindrift

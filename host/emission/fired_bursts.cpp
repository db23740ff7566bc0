#include "host/emission/fired_bursts.h"

#include <algorithm>
#include <cmath>

#include "kernels/device/store.h"

namespace spindrift {
namespace {

using kernels::Tick;

constexpr kernels::Burst kUnused{0, 1, 0, 0};

}  // namespace

FiredBursts::FiredBursts(kernels::Device& device, int64_t capacity, kernels::Step lifetime, Timetable& timetable,
                         const kernels::Schedule& schedule, kernels::Clock* clock)
    : device_(device),
      spare_capacity_(capacity),
      lifetime_(kernels::end_of(lifetime)),
      bursts_(timetable.fired()),
      on_device_(const_cast<kernels::Burst*>(schedule.repeating.end()) - bursts_.size()),
      clock_(clock) {}

void FiredBursts::clear() {
  for (const Fired& burst : living_) spare_capacity_ += burst.count;
  living_.clear();
  std::ranges::fill(bursts_, kUnused);
  publish(bursts_.size());
}

bool FiredBursts::take_capacity(Tick now, int64_t count) {
  auto oldest = living_.begin();
  for (; oldest != living_.end() && oldest->time <= now - lifetime_; ++oldest) spare_capacity_ += oldest->count;
  living_.erase(living_.begin(), oldest);
  if (count > spare_capacity_) return false;
  spare_capacity_ -= count;
  living_.push_back({now, count});
  return true;
}

bool FiredBursts::fire(Tick now, int64_t count) {
  if (count == 0) return true;
  if (!take_capacity(now, count)) return false;
  const auto whole_step = static_cast<double>(kernels::end_of(now >> kernels::kTickBits));
  const auto is_used = [](const kernels::Burst& burst) { return burst.count > 0; };
  const size_t used_before = 1 + std::ranges::count_if(bursts_.subspan(1), is_used);

  size_t used = 1;
  for (kernels::Burst& spare : bursts_.subspan(1, used_before - 1)) {
    const kernels::Burst burst = std::exchange(spare, kUnused);
    if (burst.time > whole_step) {
      bursts_[used++] = burst;
    } else {
      bursts_[0] = {std::max(bursts_[0].time, burst.time), 1, 1, bursts_[0].count + burst.count};
    }
  }

  // The next tick that a double can hold.
  const double time = std::ceil(std::nextafter(static_cast<double>(now), kernels::kInfinity));
  if (used == bursts_.size() || (used > 1 && bursts_[used - 1].time == time)) {
    bursts_[used - 1].count += count;
  } else {
    bursts_[used++] = {time, 1, 1, count};
  }
  publish(std::max(used, used_before));
  return true;
}

void FiredBursts::publish(size_t bursts) {
  for (size_t index = 0; index < bursts; ++index)
    device_.for_each(1, kernels::Store<kernels::Burst>{on_device_ + index, bursts_[index]});
  // Setting the goal far in the past makes the next pass recount its births. And since a fill is not a kernel, a GPU
  // cannot start planning that pass before the stores above have finished.
  device_.fill(&clock_->goal, 0xC0, sizeof(kernels::Step));
}

}  // namespace spindrift

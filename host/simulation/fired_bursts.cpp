#include "host/simulation/fired_bursts.h"

#include <algorithm>
#include <cmath>

#include "kernels/embedding/steering.h"

namespace spindrift {
namespace {

using kernels::Tick;

constexpr kernels::Burst kUnused{0, 1, 0, 0};

}  // namespace

FiredBursts::FiredBursts(kernels::Device& device, int64_t capacity, Layout& layout, const Program& program,
                         size_t emitter, kernels::Progress* progresses)
    : device_(device),
      room_(capacity),
      lifetime_(kernels::end_of(layout.emitters[emitter].fired_steps())),
      bursts_(layout.timetables[emitter].fired()) {
  for (size_t member = 0; member < layout.emitters.size(); ++member) {
    if (layout.emitters[member].root != static_cast<int>(emitter)) continue;
    const kernels::Burst* first = program.emitters[member].schedule.bursts.end() - bursts_.size();
    copies_.push_back({const_cast<kernels::Burst*>(first), progresses + member});
  }
}

void FiredBursts::clear() {
  for (const Salvo& salvo : living_) room_ += salvo.count;
  living_.clear();
  std::ranges::fill(bursts_, kUnused);
  publish(bursts_.size());
}

bool FiredBursts::take_room(Tick now, int64_t count) {
  auto oldest = living_.begin();
  for (; oldest != living_.end() && oldest->time <= now - lifetime_; ++oldest) room_ += oldest->count;
  living_.erase(living_.begin(), oldest);
  if (count > room_) return false;
  room_ -= count;
  living_.push_back({now, count});
  return true;
}

bool FiredBursts::fire(Tick now, int64_t count) {
  if (count == 0) return true;
  if (!take_room(now, count)) return false;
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
  for (const Copy& copy : copies_) {
    for (size_t index = 0; index < bursts; ++index)
      device_.for_each(1, kernels::Store<kernels::Burst>{copy.bursts + index, bursts_[index]});
    // A goal long past makes the clock count the next step's births again. And as this is no kernel, a GPU cannot
    // begin to plan the next pass before the stores have ended.
    device_.fill(&copy.progress->goal, 0xC0, sizeof(kernels::Step));
  }
}

}  // namespace spindrift

#include "host/simulation/route.h"

#include <algorithm>
#include <utility>

namespace spindrift {
namespace {

using kernels::end_of;
using kernels::Step;

bool has_totals_to_keep(const EmitterLayout& emitter) { return emitter.is_traced || emitter.is_shed; }

}  // namespace

Route::Route(const Layout& layout, std::span<const int> members, Step now, Step goal)
    : layout_(layout), members_(members), now_(now), goal_(goal) {
  // Walking costs at most this many times what jumping would.
  constexpr Step kLivesWalked = 4;
  if (goal - now <= 1 || std::ranges::any_of(members, [&](int index) { return layout.emitters[index].has_history; }))
    return;
  for (const int index : members) {
    const EmitterLayout& emitter = layout.emitters[index];
    if (!has_totals_to_keep(emitter) || emitter.parent >= 0) continue;
    const Timetable& births = layout.timetables[index];
    const Step first = kernels::step_holding(std::min(births.next_birth(end_of(now)), end_of(goal)));
    const Step walked = std::min(goal, first + kLivesWalked * emitter.chain_steps);
    if (births.born_by(end_of(goal)) > births.born_by(end_of(walked))) keeps_totals_ = false;
  }
}

Step Route::first_step_of(const EmitterLayout& emitter) const {
  return (has_totals_to_keep(emitter) && keeps_totals_ ? now_ : goal_) - emitter.chain_steps;
}

Step Route::first_busy_step() const {
  if (goal_ - now_ <= 1) return now_;
  Step first = goal_;
  for (const int index : members_) {
    const EmitterLayout& emitter = layout_.emitters[index];
    if (emitter.parent >= 0) continue;
    const kernels::Tick birth = layout_.timetables[index].next_birth(end_of(first_step_of(emitter)));
    first = std::min(first, kernels::step_holding(birth) - 1);
    if (first <= now_) return now_;
  }
  return first;
}

kernels::Pass Route::next(const Limit& limit) {
  const Step start = first_busy_step();
  Step steps = std::min<Step>(goal_ - start, kernels::kMaxPassSteps);
  for (size_t member = 0; member < members_.size() && steps > 1; ++member) {
    const EmitterLayout& emitter = layout_.emitters[members_[member]];
    steps = std::min(steps, std::max<Step>(first_step_of(emitter) - start, emitter.longest_pass));
  }
  if (steps > 1) steps = limit(start, static_cast<int>(steps));
  const Step idle = start - std::exchange(now_, start + steps);
  return {.idle_steps = idle,
          .steps = static_cast<int>(steps),
          .steps_to_goal = goal_ - now_,
          .keeps_totals = keeps_totals_};
}

}  // namespace spindrift

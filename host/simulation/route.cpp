#include "host/simulation/route.h"

#include <algorithm>
#include <utility>

namespace spindrift {

using kernels::end_of;
using kernels::Step;

Route::Route(const Layout& layout, Step now, Step goal) : layout_(layout), now_(now), goal_(goal) {
  // Walking costs at most this many times what jumping would.
  constexpr Step kLivesWalked = 4;
  if (goal - now <= 1 || std::ranges::any_of(layout.emitters, &EmitterLayout::remembered)) return;
  for (size_t index = 0; index < layout.emitters.size(); ++index) {
    const EmitterLayout& emitter = layout.emitters[index];
    if (!emitter.traced || emitter.parent >= 0) continue;
    const Timetable& births = layout.timetables[index];
    const Step first = kernels::step_holding(std::min(births.next_birth(end_of(now)), end_of(goal)));
    const Step walked = std::min(goal, first + kLivesWalked * emitter.family_steps);
    if (births.born_by(end_of(goal)) > births.born_by(end_of(walked))) keeps_history_ = false;
  }
}

Step Route::first_busy_step() const {
  if (goal_ - now_ <= 1) return now_;
  Step first = goal_;
  for (size_t index = 0; index < layout_.emitters.size() && first > now_; ++index) {
    const EmitterLayout& emitter = layout_.emitters[index];
    if (emitter.parent >= 0) continue;
    const Step needed_until = emitter.traced && keeps_history_ ? now_ : goal_;
    const kernels::Tick birth = layout_.timetables[index].next_birth(end_of(needed_until - emitter.family_steps));
    first = std::min(first, kernels::step_holding(birth) - 1);
  }
  return std::max(first, now_);
}

kernels::Pass Route::next() {
  const Step start = first_busy_step();
  const Step steps =
      std::min<Step>(goal_ - start, keeps_history_ ? layout_.history_pass_steps : kernels::kMaxPassSteps);
  const Step idle = start - std::exchange(now_, start + steps);
  return {.idle_steps = idle,
          .steps = static_cast<int>(steps),
          .steps_to_goal = goal_ - now_,
          .keeps_history = keeps_history_};
}

}  // namespace spindrift

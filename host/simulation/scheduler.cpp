#include "host/simulation/scheduler.h"

#include <fmt/format.h>

#include <algorithm>

namespace spindrift {

using kernels::Step;

Scheduler::Scheduler(Emitters& emitters, Scene& scene, Layout& layout)
    : emitters_(emitters),
      device_(emitters.device),
      layout_(layout),
      systems_(System::divide(emitters)),
      handles_(device_, scene, emitters.arena.handles) {
  for (size_t index = 0; index < emitters.size(); ++index) {
    if (scene.emitters[index].capacity == 0) continue;
    fired_.try_emplace(index, device_, scene.emitters[index].capacity, layout.emitters[index].fired_steps(),
                       layout.timetables[index], emitters.lowered[index].schedule, emitters.states + index);
  }
  rewind();
}

kernels::Moment Scheduler::moment() const {
  if (shown_ticks_ == 0) return {step_};
  return {step_ + 1, static_cast<int32_t>(kernels::kTicksPerStep - shown_ticks_)};
}

void Scheduler::rewind() {
  for (System& system : systems_) system.clear_pools();
  emitters_.landings.clear();
  clear_reports();
  handles_.hold_still();
  for (auto& [emitter, fired] : fired_) fired.clear();
  has_totals_.assign(emitters_.size(), true);
  Step first = -1;
  for (const Timetable& births : layout_.timetables)
    first = std::min(first, kernels::step_holding(births.next_birth(-kernels::kNever)) - 1);
  start_at(first, std::vector<kernels::EmitterState>(emitters_.size()));
}

void Scheduler::start_at(Step step, std::vector<kernels::EmitterState> states) {
  for (size_t index = 0; index < states.size(); ++index) {
    kernels::Clock& clock = states[index];
    clock.from = clock.to = step;
    clock.goal = step - 1;
    clock.born_by_to = clock.born_by_next = layout_.timetables[index].born_by(kernels::end_of(step));
  }
  device_.upload(emitters_.states, states.data(), std::span(states).size_bytes());
  if (emitters_.has_grown()) emitters_.place_batches();
  for (System& system : systems_) system.reset(step);
  step_ = step;
  shown_ticks_ = 0;
}

void Scheduler::resume(Step step, std::span<const SavedEmitter* const> saved, bool counts_shed_births) {
  rewind();
  std::vector<kernels::EmitterState> states(saved.size());
  for (size_t index = 0; index < saved.size(); ++index) {
    if (layout_.emitters[index].format.is_dense) emitters_.reserve(index, saved[index]->particles.size());
  }
  for (size_t index = 0; index < saved.size(); ++index) {
    emitters_.pools[index].restore(*saved[index]);
    const auto totals = saved[index]->totals.value_or(SavedEmitter::Totals{});
    states[index].totals = {totals.born, totals.dropped, totals.events_past_limit};
    states[index].stored = saved[index]->particles.size();
    has_totals_[index] = saved[index]->totals && (counts_shed_births || !layout_.emitters[index].is_shed);
  }
  start_at(step, std::move(states));
}

void Scheduler::require_reachable(kernels::Tick time) const {
  constexpr Step kMaxAgeSteps = (Step{1} << 31) - 2;  // ages are 32-bit counts of steps
  const Step goal = time >> kernels::kTickBits;
  for (size_t index = 0; index < layout_.emitters.size(); ++index) {
    const EmitterLayout& emitter = layout_.emitters[index];
    const Timetable& births = layout_.timetables[emitter.root];
    const bool too_old = emitter.chain_steps > kMaxAgeSteps && births.born_by(kernels::end_of(goal - kMaxAgeSteps)) > 0;
    if (too_old || births.born_by(time) >= Timetable::kEndless / emitter.descendants) {
      throw InputError(fmt::format("the time is too late for emitter \"{}\": the limit is {}",
                                   emitters_.scene.emitters[index].name,
                                   too_old ? "2^31 steps of one particle's life" : "2^53 births"));
    }
  }
}

void Scheduler::clear_reports() {
  for (const kernels::Emitter& emitter : emitters_.lowered) {
    if (uint32_t* happened = emitter.events.list.happened) device_.fill(happened, 0, sizeof(uint32_t));
  }
}

void Scheduler::begin_advance(kernels::Tick ticks) {
  clear_reports();
  if (!systems_.empty()) handles_.reach_on_device(emitters_.states, ticks);
}

void Scheduler::advance_to(kernels::Tick time, const OutputSource& output) {
  require_reachable(time);
  PassOutput first_output = output ? output() : PassOutput{};
  const Step goal = time >> kernels::kTickBits;
  if (goal < step_) rewind();
  handles_.reach_on_host(step_, time);
  begin_advance(time - kernels::end_of(step_));
  try {
    for (System& system : systems_) {
      first_output.ends_advance = &system == &systems_.back();
      if (system.advance(step_, time, first_output, between_passes)) continue;
      for (const int index : system.members()) has_totals_[index] = false;
    }
  } catch (...) {
    rewind();  // part of the way to a goal, the pools lack what would have died before it
    throw;
  }
  step_ = goal;
  shown_ticks_ = static_cast<int32_t>(time - kernels::end_of(goal));

  if (!emitters_.has_grown()) return;
  emitters_.place_batches();
  if (output) show_again(output());
}

void Scheduler::show_again(PassOutput output) {
  for (System& system : systems_) {
    output.ends_advance = &system == &systems_.back();
    system.run_last(step_, {.shown_ticks = shown_ticks_, .is_replay = true}, output);
  }
}

void Scheduler::plan_replay() {
  for (System& system : systems_) system.plan(step_, {.shown_ticks = shown_ticks_, .is_replay = true});
}

std::string_view Scheduler::needs_host_for() const {
  for (const System& system : systems_) {
    if (const std::string_view need = system.needs_host_for(); !need.empty()) return need;
  }
  return systems_.empty() ? "no emitter" : "";
}

void Scheduler::enqueue_step(const PassOutput& output) {
  begin_advance(kernels::kTicksPerStep);
  for (System& system : systems_) system.run_last(step_, {.steps = 1, .keeps_totals = true}, output);
}

void Scheduler::count_step() {
  require_reachable(kernels::end_of(step_ + 1));
  handles_.reach_on_host(step_, kernels::end_of(step_ + 1));
  ++step_;
  shown_ticks_ = 0;
}

void Scheduler::read_clock() {
  const kernels::Clock clock = device_.read(emitters_.states, 1).front();
  if (clock.to != step_) handles_.reach_on_host(step_, kernels::end_of(clock.to));
  step_ = clock.to;
  shown_ticks_ = clock.shown_ticks;
}

bool Scheduler::has_fired() const {
  return std::ranges::any_of(fired_, [](const auto& entry) { return entry.second.any(); });
}

bool Scheduler::is_steered() const {
  return std::ranges::count(emitters_.is_viewed, true) > 0 || !emitters_.scene.handles.empty() || !fired_.empty();
}

}  // namespace spindrift

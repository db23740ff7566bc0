#include "host/simulation/system.h"

#include <algorithm>

#include "host/simulation/route.h"
#include "host/steppers/independent.h"

namespace spindrift {
namespace {

using kernels::Step;

bool is_plain_ring(const EmitterLayout& emitter) { return !emitter.format.is_dense && emitter.children.empty(); }

/// How a chain of sub-emitters gets to a time. Those that are alike in this share a system.
struct Travel {
  bool is_plain = true;
  bool has_history = false;
  bool is_endless = false;
  int own_root = -1;  // for a chain with a stepper of its own, which has no launches to share

  auto operator<=>(const Travel&) const = default;
};

}  // namespace

std::vector<System> System::divide(Emitters& emitters) {
  const std::vector<EmitterLayout>& all = emitters.layout.emitters;
  std::vector<Travel> of_root(all.size());
  for (const EmitterLayout& emitter : all) {
    Travel& travel = of_root[emitter.root];
    travel.is_plain &= is_plain_ring(emitter);
    travel.has_history |= emitter.has_history;
    travel.is_endless |= emitter.is_endless();
    if (emitter.stepper != nullptr) travel.own_root = emitter.root;
  }
  std::map<Travel, std::vector<int>> groups;
  for (int index = 0; index < std::ssize(all); ++index) groups[of_root[all[index].root]].push_back(index);
  std::vector<System> systems;
  systems.reserve(groups.size());
  for (auto& [travel, members] : groups) systems.emplace_back(emitters, std::move(members));
  return systems;
}

System::System(Emitters& emitters, std::vector<int> members)
    : emitters_(emitters), members_(std::move(members)), members_on_device_(emitters.arena.upload(members_).data) {
  std::map<int, std::vector<int>> generations;
  for (const int index : members_) {
    generations[emitters.layout.emitters[index].generation].push_back(index);
    fuses_partial_step_ &= is_plain_ring(emitters.layout.emitters[index]);
  }
  for (auto& [generation, siblings] : generations) {
    std::erase_if(siblings, [&](int index) {
      const StepperKind* kind = emitters.layout.emitters[index].stepper;
      if (kind == nullptr) return false;
      steppers_.push_back(kind->make(emitters, index));
      steppers_.push_back(make_independent_stepper(emitters, {index}));
      return true;
    });
    if (!siblings.empty()) steppers_.push_back(make_independent_stepper(emitters, siblings));
  }
}

std::string_view System::needs_host_for() const {
  for (const auto& stepper : steppers_) {
    if (const std::string_view need = stepper->needs_host_for(); !need.empty()) return need;
  }
  const auto is_shed = [&](int index) { return emitters_.layout.emitters[index].is_shed; };
  return std::ranges::any_of(members_, is_shed) ? "shedding" : "";
}

void System::clear_pools() {
  for (const int index : members_) {
    emitters_.pools[index].clear();
    emitters_.reserve(index, 0);
  }
}

void System::reset(Step step) {
  for (const auto& stepper : steppers_) stepper->reset(step);
}

bool System::advance(Step now, kernels::Tick time, const PassOutput& output,
                     const std::function<void()>& between_passes) {
  const Step goal = time >> kernels::kTickBits;
  const auto shown_ticks = static_cast<int32_t>(time - kernels::end_of(goal));
  const auto limit = [this](Step from, int steps) {
    for (const auto& stepper : steppers_) steps = stepper->longest_pass(from, steps);
    return steps;
  };
  Route route(emitters_.layout, members_, now, goal);
  kernels::Pass pass = route.next(limit);
  while (pass.steps_to_goal > 0 || (pass.steps > 0 && shown_ticks > 0 && !fuses_partial_step_)) {
    run(now, pass, {}, /*is_last=*/false);
    now += pass.idle_steps + pass.steps;
    if (between_passes && now < goal) between_passes();
    pass = route.next(limit);
  }
  pass.shown_ticks = shown_ticks;
  run_last(now, pass, output);
  return route.keeps_totals();
}

void System::plan(Step now, const kernels::Pass& pass) {
  const Step from = now + pass.idle_steps;
  const int steps = pass.steps + (pass.shown_ticks > 0 ? 1 : 0);
  emitters_.stages.run("plan", [&] {
    // What is left in the pools dies in the steps that are skipped, and there may be no pass to take it out.
    if (pass.idle_steps > 0) clear_pools();
    emitters_.device.for_each(std::ssize(members_),
                              kernels::PlanPass{emitters_.on_device, emitters_.states, members_on_device_, pass});
    if (pass.idle_steps > 0) reset(from);
    emitters_.environments.animate(emitters_.device, emitters_.states + members_.front(), steps);
    for (auto& [index, shedder] : emitters_.shedders) {
      if (std::ranges::binary_search(members_, static_cast<int>(index))) shedder.plan(from, steps);
    }
  });
}

void System::run_last(Step now, const kernels::Pass& pass, const PassOutput& output) {
  run(now, pass, output, /*is_last=*/true);
}

void System::run(Step now, const kernels::Pass& pass, const PassOutput& output, bool is_last) {
  plan(now, pass);
  const PassRange range{now + pass.idle_steps, pass.steps, pass.shown_ticks, is_last, pass.is_replay};
  for (const auto& stepper : steppers_) stepper->advance(range, output);
}

}  // namespace spindrift

#include "host/simulation/particles.h"

#include <fmt/format.h>

#include <numeric>

#include "host/program/lower.h"
#include "host/scene/mesh_links.h"
#include "host/simulation/route.h"
#include "kernels/particles/census.h"

namespace spindrift {
namespace {

using kernels::Features;
using kernels::kChunkSize;
using kernels::Step;

/// Ages are 32-bit counts of steps.
constexpr Step kMaxAgeSteps = (Step{1} << 31) - 2;

void add_to(std::optional<int64_t>& total, std::optional<int64_t> part) {
  total = total && part ? std::optional(*total + *part) : std::nullopt;
}

}  // namespace

Particles::Particles(kernels::Device& device, Stages& stages, Scene& scene, Layout& layout)
    : device_(device),
      stages_(stages),
      scene_(scene),
      layout_(layout),
      program_(device, scene, layout),
      chunks_(device.allocate<kernels::Chunk>(layout.chunks)),
      headers_(device.allocate<kernels::ChunkHeader>(layout.chunks)),
      progresses_(device.allocate<kernels::Progress>(layout.emitters.size())),
      alive_counts_(device.allocate<int64_t>(layout.emitters.size())),
      handles_(device, scene, program_.arena.trails) {
  for (int index = 0; index < std::ssize(layout.emitters); ++index) {
    const Emitter& emitter = scene.emitters[index];
    if (const auto mesh = shed_mesh_of(scene, emitter)) {
      shedders_.try_emplace(index, device, scene.meshes[*mesh], scene.simulation.steps_per_second,
                            program_.tearings.at(index));
    }
    if (emitter.reports) reporters_.try_emplace(index, device, *emitter.reports, program_, index, progresses_.get());
    if (emitter.capacity > 0)
      fired_.try_emplace(index, device, emitter.capacity, layout, program_, index, progresses_.get());
    if (!emitter.contacts) continue;
    const kernels::Homes homes{program_.on_device + index, progresses_.get() + index,
                               chunks_.get() + layout.emitters[index].first_chunk};
    grains_.try_emplace(index, device, stages, *emitter.contacts, layout, index, program_.emitters[index], homes);
  }
  rewind();
  device_.for_each(std::ssize(layout.emitters), kernels::PlanSteps{program_.on_device, progresses_.get(), 1});
  for (const Wave& wave : layout.waves) {
    if (launches_alone(wave.features))
      common_plans_[wave.first_emitter] = read_common_plan(program_.emitters[wave.first_emitter]);
  }
}

kernels::CommonPlan Particles::read_common_plan(const kernels::Emitter& emitter) {
  const kernels::StepPlan plan = device_.read(emitter.plans, 1).front();
  kernels::CommonPlan common{};
  common.half_step = plan.half_step;
  common.flow = plan.flow;
  common.planes = plan.colliders.size;
  if (common.planes > 0) common.plane = device_.read(plan.colliders.data, 1).front();
  const int kicks = std::accumulate(std::begin(plan.kicks_of_kind), std::end(plan.kicks_of_kind), 0);
  for (const kernels::Force& force : device_.read(plan.kicks, kicks)) {
    force.law.visit([&]<class Law>(const Law& law) {
      if constexpr (std::is_same_v<Law, kernels::Attractor>) common.attractor = law, ++common.attractors;
      if constexpr (std::is_same_v<Law, kernels::Vortex>) common.vortex = law, ++common.vortices;
      if constexpr (std::is_same_v<Law, kernels::Noise>) ++common.noises;
    });
  }
  return common;
}

void Particles::clear_chunks() {
  for (size_t index = 0; index < layout_.emitters.size(); ++index) {
    const EmitterLayout& emitter = layout_.emitters[index];
    device_.for_each(emitter.ring,
                     kernels::ClearChunks{headers_.get() + emitter.first_chunk, static_cast<uint16_t>(index)});
  }
}

void Particles::rewind() {
  clear_chunks();
  handles_.hold_still();
  for (auto& [emitter, reporter] : reporters_) reporter.clear();
  for (auto& [emitter, fired] : fired_) fired.clear();
  for (auto& [emitter, grains] : grains_) grains.clear();
  for (const auto& [mesh, counts] : program_.landings) device_.fill(counts.data(), 0, counts.size_bytes());
  step_ = -1;
  for (size_t index = 0; index < layout_.emitters.size(); ++index) {
    const kernels::Emitter& emitter = program_.emitters[index];
    step_ = std::min(step_, kernels::step_holding(layout_.timetables[index].next_birth(-kernels::kNever)) - 1);
    // This byte makes a time long before any birth.
    device_.fill(emitter.source.times, 0xC0, layout_.events_of(index) * sizeof(kernels::Tick));
    if (const int parent = layout_.emitters[index].parent; parent >= 0) {
      device_.fill(emitter.source.latest_passes, 0xC0, layout_.emitters[parent].ring * sizeof(Step));
    }
  }
  kernels::Progress start{};
  start.from = start.to = step_;
  start.goal = step_ - 1;
  const std::vector progresses(layout_.emitters.size(), start);
  device_.upload(progresses_.get(), progresses.data(), progresses.size() * sizeof(start));
  shown_ticks_ = 0;
  has_all_history_ = true;
}

void Particles::require_reachable(kernels::Tick time) const {
  const Step goal = time >> kernels::kTickBits;
  for (size_t index = 0; index < layout_.emitters.size(); ++index) {
    const EmitterLayout& emitter = layout_.emitters[index];
    const Timetable& births = layout_.timetables[emitter.root];
    const bool too_old =
        emitter.family_steps > kMaxAgeSteps && births.born_by(kernels::end_of(goal - kMaxAgeSteps)) > 0;
    if (too_old || births.born_by(time) >= Timetable::kEndless / emitter.descendants) {
      throw InputError(fmt::format("the time is too late for emitter \"{}\": the limit is {}",
                                   scene_.emitters[index].name,
                                   too_old ? "2^31 steps of one particle's life" : "2^53 births"));
    }
  }
}

void Particles::begin_advance(kernels::Tick ticks) {
  for (auto& [emitter, reporter] : reporters_) reporter.begin_list();
  if (!layout_.emitters.empty()) handles_.reach_on_device(progresses_.get(), ticks);
}

void Particles::advance_to(kernels::Tick time, kernels::Batches batches, const CommonLaunch& launch_common) {
  require_reachable(time);
  const Step goal = time >> kernels::kTickBits;
  if (goal < step_) rewind();
  handles_.reach_on_host(step_, time);
  begin_advance(time - kernels::end_of(step_));

  Route route(layout_, step_, goal);
  has_all_history_ &= !route.loses_history();
  kernels::Pass pass = route.next();
  for (; pass.steps_to_goal > 0; pass = route.next()) {
    run(pass, {});
    if (!between_passes) continue;
    try {
      between_passes();
    } catch (...) {
      rewind();  // part of the way to a goal, the rings lack what would have died before it
      throw;
    }
  }
  pass.shown_ticks = static_cast<int32_t>(time - kernels::end_of(goal));
  run(pass, batches, launch_common);
}

std::optional<std::string_view> Particles::needs_host_for() const {
  if (!grains_.empty()) return "contacts";
  if (!shedders_.empty()) return "shedding";
  if (layout_.emitters.empty()) return "no emitter";
  return std::nullopt;
}

void Particles::enqueue_step(kernels::Batches batches) {
  const std::pair clock(step_, shown_ticks_);
  begin_advance(kernels::kTicksPerStep);
  run({.steps = 1, .keeps_history = true}, batches);
  std::tie(step_, shown_ticks_) = clock;
}

void Particles::count_step() {
  require_reachable(kernels::end_of(step_ + 1));
  handles_.reach_on_host(step_, kernels::end_of(step_ + 1));
  ++step_;
  shown_ticks_ = 0;
}

void Particles::read_clock() {
  kernels::Clock clock{};
  device_.download(&clock, progresses_.get(), sizeof(clock));
  if (clock.to != step_) handles_.reach_on_host(step_, kernels::end_of(clock.to));
  step_ = clock.to;
  shown_ticks_ = clock.shown_ticks;
}

void Particles::plan(const kernels::Pass& pass) {
  stages_.run("plan", [&] {
    // What is left in the rings dies in the steps that are skipped, and there may be none to take it out.
    if (pass.idle_steps > 0) clear_chunks();
    const int64_t emitters = std::ssize(layout_.emitters);
    device_.for_each(emitters, kernels::PlanPass{program_.on_device, progresses_.get(), pass});
    const int steps = pass.steps + (pass.shown_ticks > 0 ? 1 : 0);
    if (program_.animated)
      device_.for_each(emitters * steps, kernels::PlanSteps{program_.on_device, progresses_.get(), steps});
    for (auto& [emitter, shedder] : shedders_) shedder.plan(step_ + pass.idle_steps, steps);
  });
  step_ += pass.idle_steps + pass.steps;
  shown_ticks_ = pass.shown_ticks;
}

template <class Output>
kernels::Rings<Output> Particles::rings_with(Output output) const {
  return {program_.on_device, progresses_.get(), chunks_.get(), headers_.get(), output};
}

template <Features Uses, class Output>
kernels::AdvanceAlone<Uses, Output> Particles::kernel_alone(const Wave& wave, Output output) const {
  const int emitter = wave.first_emitter;
  return {rings_with(output), emitter, program_.emitters[emitter], common_plans_.at(emitter)};
}

template <Features Uses, class Output>
void Particles::launch(const Wave& wave, Output output) {
  if constexpr (launches_alone(Uses)) {
    device_.for_each_chunk(wave.chunks, kernel_alone<Uses>(wave, output));
  } else {
    device_.for_each_chunk(wave.chunks, kernels::Advance<Uses, Output>{rings_with(output), wave.first_chunk});
  }
}

void Particles::run(const kernels::Pass& pass, kernels::Batches batches, const CommonLaunch& launch_common) {
  plan(pass);
  for (const Wave& wave : layout_.waves) {
    if (const auto grains = grains_.find(wave.first_emitter); grains != grains_.end()) {
      grains->second.take_steps(step_ - pass.steps, pass.steps);
      if (pass.steps_to_goal > 0) continue;  // nothing is shown on the way
      grains->second.publish();
    }
    stages_.run("step", [&] { step_wave(wave, batches, launch_common); });
  }
  if (pass.steps > 0) {
    for (auto& [emitter, reporter] : reporters_) stages_.run("report", [&reporter = reporter] { reporter.gather(); });
  }
  forget_preview();
}

void Particles::step_wave(const Wave& wave, kernels::Batches batches, const CommonLaunch& launch_common) {
  const kernels::WriteRecords records{batches};
  if (wave.features == Features::family) {
    launch<Features::family>(wave, records);
  } else if (wave.features == Features::all) {
    launch<Features::all>(wave, records);
  } else if (wave.features == Features::obstacles) {
    launch<Features::obstacles>(wave, records);
  } else if (records.wanted()) {
    const CommonKernel kernel = kernel_alone<Features::common>(wave, records);
    if (!launch_common || !launch_common(wave.chunks, kernel)) device_.for_each_chunk(wave.chunks, kernel);
  } else {
    launch<Features::common>(wave, kernels::WriteNothing{});
  }
}

void Particles::forget_preview() {
  if (shown_ticks_ == 0) return;
  for (auto& [emitter, reporter] : reporters_) reporter.forget_preview();
  for (size_t index = 0; index < layout_.emitters.size(); ++index) {
    device_.for_each(layout_.events_of(index),
                     kernels::ForgetPreviewedEvents{program_.emitters[index].source.times, progresses_.get() + index});
  }
}

Census Particles::census() {
  const size_t emitters = layout_.emitters.size();
  const auto counts = device_.allocate<uint64_t>(emitters);
  device_.fill(counts.get(), 0, emitters * sizeof(uint64_t));
  device_.for_each(layout_.chunks, kernels::CountShown{headers_.get(), counts.get()});
  const std::vector<uint64_t> alive = device_.read(counts.get(), emitters);
  const std::vector<kernels::Progress> progresses = device_.read(progresses_.get(), emitters);

  Census census{{0, 0, 0, 0}, {}, std::vector<int64_t>(scene_.meshes.size())};
  for (const auto& [mesh, flakes] : program_.landings) {
    for (const uint64_t count : device_.read(flakes.data(), flakes.size()))
      census.settled[mesh] += static_cast<int64_t>(count);
  }
  for (size_t index = 0; index < emitters; ++index) {
    const EmitterLayout& emitter = layout_.emitters[index];
    const kernels::Progress& progress = progresses[index];
    const auto known = [&](bool needs_history, uint64_t total) {
      return needs_history && !has_all_history_ ? std::nullopt : std::optional(static_cast<int64_t>(total));
    };
    const bool is_child = emitter.parent >= 0;
    const Census::Count count{
        static_cast<int64_t>(alive[index]),
        known(is_child, is_child ? progress.children_born + progress.children_previewed : progress.born_by_shown),
        known(!layout_.tame, progress.escaped),
        known(program_.emitters[index].logs.size > 0, progress.events_past_limit)};
    census.emitters.push_back(count);
    census.total.alive += count.alive;
    add_to(census.total.born, count.born);
    add_to(census.total.dropped, count.dropped);
    add_to(census.total.events_past_limit, count.events_past_limit);
  }
  return census;
}

uint64_t Particles::hash() {
  uint64_t hash = 0;
  stages_.run("hash", [&] {
    hash = device_.sum(int64_t{layout_.chunks} * kChunkSize,
                       kernels::HashParticles{program_.on_device, progresses_.get(), chunks_.get(), headers_.get()});
  });
  for (const auto& [mesh, counts] : program_.landings) {
    uint64_t snow = hash_text(0, scene_.meshes[mesh].name);
    for (const uint64_t count : device_.read(counts.data(), counts.size())) snow = kernels::combine(snow, count);
    hash += snow;
  }
  return hash;
}

size_t Particles::bytes_moved_by_frame() {
  size_t bytes = 0;
  for (const kernels::ChunkHeader& header : device_.read(headers_.get(), layout_.chunks)) {
    const bool has_axis = program_.emitters[header.emitter].style.axis != kernels::Style::Axis::none;
    const size_t identity = (header.drawn_out ? 2 : 1) * sizeof(uint32_t);
    const size_t record = sizeof(kernels::DrawRecord) + (has_axis ? sizeof(vec3) : 0);
    bytes += 2 * sizeof(header) + header.used * (2 * sizeof(kernels::Particle) + identity) +
             header.rewritten * identity + header.shown * record;
    if (grains_.contains(header.emitter)) bytes += header.shown * grains_.at(header.emitter).bytes_moved_for_grain();
  }
  return bytes;
}

}  // namespace spindrift

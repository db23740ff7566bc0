#include "spindrift/timeline.h"

#include <fmt/format.h>

#include <cmath>

#include "host/scene/felt_geometry.h"
#include "host/scene/fingerprint.h"

namespace spindrift {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kLongestFrame = 0.25;
constexpr double kFirstSpacing = 0.25;  // seconds
constexpr size_t kMostCheckpoints = 256;

/// Converts seconds to steps, and snaps to a whole step that rounding has just missed.
double steps_in(double seconds, const Scene& scene) {
  const double steps = seconds * scene.simulation.steps_per_second;
  return std::abs(steps - std::round(steps)) <= steps * 0x1p-51 ? std::round(steps) : steps;
}

int64_t step_of(const Simulation& simulation) {
  return std::llround(simulation.time_after(0) * simulation.scene().simulation.steps_per_second);
}

}  // namespace

void Timeline::seek(double seconds) {
  if (!(seconds >= kSceneTime.low && seconds <= kSceneTime.high)) {
    throw InputError(fmt::format("the time must be from 0 to {:g} s, not {}", kSceneTime.high, seconds));
  }
  time_ = seconds;
  while (length < time_) length = std::max(2 * length, 1.0);
}

void Timeline::step(int64_t steps, const Scene& scene) {
  const double now = steps_in(time_, scene);
  const double goal = (steps > 0 ? std::floor(now) : std::ceil(now)) + static_cast<double>(steps);
  playing = false;
  seek(std::clamp(goal / scene.simulation.steps_per_second, 0.0, kSceneTime.high));
}

void Timeline::pass(Seconds elapsed) {
  if (!playing || is_catching_up_) return;
  const double later = time_ + speed * std::min(elapsed.count(), kLongestFrame);
  seek(loops && length > 0 ? std::fmod(later, length) : std::clamp(later, 0.0, kSceneTime.high));
}

void Timeline::adopt(Simulation& simulation, Simulation* last) {
  constexpr Seconds kToCopyParticle(1e-7);
  const Scene& scene = simulation.scene();
  const bool moves_alike = last != nullptr && describe_motion(last->scene()) == describe_motion(scene) &&
                           have_same_geometry(last->scene(), scene);
  if (!moves_alike) checkpoints_.clear();
  stride_ = 1;
  if (simulation.has_history()) {
    const bool fits = footprint_of(scene, simulation.options()).state_bytes <= most_bytes_;
    if (checkpoints_.empty())
      spacing_ = fits ? std::llround(std::ceil(steps_in(kFirstSpacing, scene))) : int64_t{1} << 60;
    (moves_alike && fits) ? simulation.restore(last->snapshot()) : simulation.advance_to(0);
  } else if (moves_alike && last_seek_ > kToCopyParticle * static_cast<double>(last->census().total.alive)) {
    simulation.restore(last->snapshot());
  } else {
    const Clock::time_point began = Clock::now();
    simulation.advance_to(time_);
    simulation.wait();
    last_seek_ = Clock::now() - began;
  }
}

double Timeline::approach(Simulation& simulation, Seconds budget) {
  is_catching_up_ = false;
  if (!simulation.has_history()) return time_;
  const auto goal = static_cast<int64_t>(steps_in(time_, simulation.scene()));
  const Clock::time_point began = Clock::now();
  go_to_nearest_start(simulation, goal);
  for (int64_t step = step_of(simulation); step < goal;) {
    const int64_t next_checkpoint = (step / spacing_ + 1) * spacing_;
    // The last step is left to the pass that draws it.
    if (goal == step + 1 && goal != next_checkpoint) break;
    const int64_t steps = std::min(stride_, std::min(goal, next_checkpoint) - step);
    const Clock::time_point before = Clock::now();
    simulation.advance_to(simulation.time_after(steps));
    simulation.wait();
    stride_ = Clock::now() - before < budget / 4 ? std::max(stride_, 2 * steps) : std::max<int64_t>(steps / 2, 1);
    step += steps;
    if (step == next_checkpoint) keep_checkpoint(simulation, step);
    is_catching_up_ = step < goal && Clock::now() - began > budget;
    if (is_catching_up_) return simulation.time();
  }
  return time_;
}

void Timeline::go_to_nearest_start(Simulation& simulation, int64_t goal) const {
  const int64_t now = step_of(simulation);
  const auto later = checkpoints_.upper_bound(goal);
  if (later == checkpoints_.begin()) {
    if (now > goal) simulation.advance_to(0);
  } else if (const auto& [step, snapshot] = *std::prev(later); now > goal || step > now + stride_) {
    simulation.restore(snapshot);
  }
}

void Timeline::keep_checkpoint(Simulation& simulation, int64_t step) {
  if (checkpoints_.contains(step)) return;
  checkpoints_.emplace(step, simulation.snapshot());
  while (checkpoints_.size() > kMostCheckpoints || checkpoint_bytes() > most_bytes_) {
    spacing_ *= 2;
    std::erase_if(checkpoints_, [&](const auto& entry) { return entry.first % spacing_ != 0; });
  }
}

std::vector<double> Timeline::checkpoint_times() const {
  std::vector<double> times;
  times.reserve(checkpoints_.size());
  for (const auto& entry : checkpoints_) times.push_back(entry.second.time());
  return times;
}

size_t Timeline::checkpoint_bytes() const {
  size_t bytes = 0;
  for (const auto& entry : checkpoints_) bytes += entry.second.bytes();
  return bytes;
}

}  // namespace spindrift

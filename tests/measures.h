// Ways to set up and measure particles, for the tests of the effect model.
#pragma once

#include <fmt/format.h>
#include <glm/glm.hpp>

#include <algorithm>
#include <numbers>

#include "tests/support.h"

namespace spindrift::tests {

using States = std::vector<ParticleState>;

constexpr double kPi = std::numbers::pi;
constexpr double kGravity = 9.81;

// NOLINTNEXTLINE(readability-identifier-naming): named as GoogleTest's own matchers are
inline auto IsNear(glm::dvec3 wanted, double tolerance) {
  return testing::ResultOf(
      fmt::format("distance from ({}, {}, {})", wanted.x, wanted.y, wanted.z),
      [wanted](vec3 actual) { return glm::distance(glm::dvec3(actual), wanted); }, testing::Le(tolerance));
}

inline Scene stepped_at(double steps_per_second, std::string_view toml) {
  Scene scene = parse_scene(toml);
  scene.simulation.steps_per_second = steps_per_second;
  return scene;
}

/// An emitter of one particle, which is born at time 0 and lives long. `more` adds keys, and then tables.
inline std::string one_particle(const std::string& more) {
  return "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 1e5\n" + more;
}

inline States of_emitter(int emitter, States states) {
  std::erase_if(states, [emitter](const ParticleState& state) { return state.emitter != emitter; });
  return states;
}

inline ParticleState only_particle(Simulation simulation) {
  const States states = simulation.read_particles();
  EXPECT_EQ(states.size(), 1U);
  return states.at(0);
}

/// The mean of `measure`, which for a test is the share that passes it.
inline double mean(const States& states, auto measure) {
  double sum = 0;
  for (const ParticleState& state : states) sum += measure(state);
  return sum / static_cast<double>(states.size());
}

/// The largest magnitude of `measure`. It is NaN if any is, or if there is nothing to measure.
inline double worst(const States& states, auto measure) {
  double most = states.empty() ? NAN : 0;
  for (const ParticleState& state : states) {
    const double value = std::abs(static_cast<double>(measure(state)));
    if (std::isnan(value) || value > most) most = value;
  }
  return most;
}

/// Advances one step at a time, and then to `seconds` itself.
inline void walk_to(Simulation& simulation, double seconds) {
  while (simulation.time_after(1) <= seconds) simulation.advance_to(simulation.time_after(1));
  simulation.advance_to(seconds);
}

/// Whether two sets of particles are the same, bit for bit, whatever their emitters' places in the scene.
inline testing::AssertionResult same_particles(const States& first, const States& second) {
  if (first.size() != second.size()) return testing::AssertionFailure() << first.size() << " and " << second.size();
  const auto [one, other] = std::ranges::mismatch(first, second, [](const ParticleState& a, const ParticleState& b) {
    return a.id == b.id && a.position == b.position && a.velocity == b.velocity && a.age == b.age;
  });
  if (one == first.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "id " << one->id << " differs from id " << other->id;
}

}  // namespace spindrift::tests

#include "host/baking/speed_limit.h"

#include <algorithm>

namespace spindrift {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::infinity();
/// A safety factor, for acceleration between two pictures and for the stretch at the edge of a wide view.
constexpr float kMargin = 2;
/// Reading back more particles than this would take longer than drawing them.
constexpr int64_t kMostParticles = 250'000;

/// The fastest that a sprite's corner can move about its centre, in m/s.
float corner_speed(const Emitter& emitter) {
  const Curve<float>& curve = emitter.size_over_life;
  float peak = curve.empty() ? 1 : curve.front().value;
  double growth = 0;
  for (size_t key = 1; key < curve.size(); ++key) {
    peak = std::max(peak, curve[key].value);
    const double span = std::max(curve[key].at - curve[key - 1].at, 1e-9) * emitter.lifetime.min;
    growth = std::max(growth, std::abs(curve[key].value - curve[key - 1].value) / span);
  }
  const float spin = glm::radians(std::max(std::abs(emitter.spin.min), std::abs(emitter.spin.max)));
  const auto speed = static_cast<float>(std::sqrt(0.5) * emitter.size.max * (growth + peak * spin));
  return emitter.flipbook || (emitter.mesh && speed > 0) ? kUnknown : speed;
}

}  // namespace

float speed_limit(Simulation& simulation, const View& view, const View& next_view, double seconds) {
  const glm::mat4 projection = view.projection(1);
  const glm::mat4 to_clip = projection * view.world_to_eye();
  if (to_clip != next_view.projection(1) * next_view.world_to_eye()) return kUnknown;
  const Scene& scene = simulation.scene();
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    if (scene.meshes[mesh].flipbook || simulation.mesh_changed_since(mesh, simulation.time() + seconds))
      return kUnknown;
  }
  if (simulation.census().total.alive > kMostParticles) return kUnknown;

  std::vector<float> corner_speeds(scene.emitters.size());
  std::ranges::transform(scene.emitters, corner_speeds.begin(), corner_speed);
  float fastest = 0;
  simulation.read_particles([&](std::span<const ParticleState> particles) {
    for (const ParticleState& particle : particles) {
      const float travel = glm::length(particle.velocity);
      const bool may_turn = travel > 0 && scene.emitters[particle.emitter].align == Align::velocity;
      const float speed = may_turn ? kUnknown : travel + corner_speeds[particle.emitter];
      const float distance = (to_clip * glm::vec4(particle.position, 1)).w;
      if (distance > 0) fastest = std::max(fastest, speed / distance);
    }
  });
  return kMargin * fastest * projection[1][1] / 2;
}

}  // namespace spindrift

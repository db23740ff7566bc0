#include "viewer/view.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "spindrift/animation.h"
#include "spindrift/simulation.h"

namespace spindrift::viewer {
namespace {

constexpr float kSteepest = 1.55F;  // radians; straight up has no left or right

struct Bounds {
  vec3 low{std::numeric_limits<float>::max()};
  vec3 high{std::numeric_limits<float>::lowest()};
};

/// From a thinned copy of the scene at several times. The outermost hundredth is left out, as strays.
void add_particles(Scene scene, Bounds& bounds) {
  constexpr double kSampleCount = 20000;
  const Peak peak = estimate_peak(scene);
  if (peak.alive > kSampleCount) scale_to_count(scene, kSampleCount);
  double span = 0;
  for (const Emitter& emitter : scene.emitters) span = std::max(span, std::min(emitter.lifetime.max, 5.0));

  Simulation sample(std::move(scene), {.device = DeviceKind::cpu});
  for (const double share : {0.0, 0.25, 0.5, 0.75, 0.95}) {
    sample.advance_to(peak.time + share * span);
    std::vector<ParticleState> particles = sample.read_particles();
    const size_t strays = particles.size() / 200;
    for (int axis = 0; axis < 3 && !particles.empty(); ++axis) {
      std::ranges::sort(particles, {}, [axis](const ParticleState& particle) { return particle.position[axis]; });
      for (const ParticleState& particle : std::span(particles).subspan(strays, particles.size() - 2 * strays)) {
        bounds.low[axis] = std::min(bounds.low[axis], particle.position[axis] - particle.size / 2);
        bounds.high[axis] = std::max(bounds.high[axis], particle.position[axis] + particle.size / 2);
      }
    }
  }
}

float half_height_at_unit_distance(float fov) { return std::tan(glm::radians(fov) / 2); }

}  // namespace

vec3 View::forward() const { return eye == target ? vec3(0, 0, -1) : vec3(glm::normalize(glm::dvec3(target - eye))); }

glm::mat4 View::world_to_eye() const {
  const bool vertical = std::abs(forward().y) > 0.99999F;
  return glm::translate(glm::lookAt(vec3(0), forward(), vertical ? vec3(0, 0, forward().y) : vec3(0, 1, 0)), -eye);
}

glm::mat4 View::projection(float aspect) const {
  const float distance = std::max(glm::distance(eye, target), 1e-6F);
  if (ortho_height > 0) {
    const vec2 half = vec2(aspect, 1) * ortho_height / 2.0F;
    return glm::orthoRH_ZO(-half.x, half.x, -half.y, half.y, 1000 * std::max(distance, ortho_height), 0.0F);
  }
  const float focal = 1 / half_height_at_unit_distance(fov);
  return {{focal / aspect, 0, 0, 0}, {0, focal, 0, 0}, {0, 0, 0, -1}, {0, 0, distance * 1e-3F, 0}};
}

SceneCamera::SceneCamera(const Scene& scene) : camera_(scene.camera) {
  if (camera_.position) return;
  Bounds bounds;
  add_particles(scene, bounds);
  if (bounds.low.x > bounds.high.x) return;
  centre_ = bounds.low / 2.0F + bounds.high / 2.0F;
  half_size_ = glm::max(bounds.high / 2.0F - bounds.low / 2.0F, 1e-6F);
}

View SceneCamera::at(double time, float aspect) const {
  View view;
  view.fov = value_at(camera_.fov, time);
  view.ortho_height = camera_.ortho_height ? value_at(*camera_.ortho_height, time) : 0;
  view.target = camera_.target ? value_at(*camera_.target, time) : centre_;
  if (camera_.position) {
    view.eye = value_at(*camera_.position, time);
    return view;
  }
  constexpr float kMargin = 1.15F;
  const vec3 reach = half_size_ + glm::abs(view.target - centre_);
  const float distance =
      kMargin * std::max(reach.y, reach.x / aspect) / half_height_at_unit_distance(view.fov) + reach.z;
  // A perspective view looks down a little, so that a flat thing is not seen edge on.
  const bool has_depth = view.ortho_height == 0 && reach.z > 0.2F * reach.y;
  view.eye = view.target + distance * vec3(0, has_depth ? 0.3F : 0, 1);
  return view;
}

View Orbit::apply(View view) const {
  if (turn != vec2(0) || zoom != 1) {
    const vec3 back = -view.forward();
    const float heading = std::atan2(back.x, back.z) + turn.x;
    const float height = std::clamp(std::asin(back.y) + turn.y, -kSteepest, kSteepest);
    const vec3 turned(std::sin(heading) * std::cos(height), std::sin(height), std::cos(heading) * std::cos(height));
    view.eye = view.target + turned * glm::distance(view.eye, view.target) * (view.ortho_height > 0 ? 1 : zoom);
  }
  view.eye += shift;
  view.target += shift;
  view.ortho_height *= zoom;
  return view;
}

void Orbit::rotate(const View& view, vec2 drag) {
  const float height = std::asin(-view.forward().y);
  turn += vec2(-3 * drag.x, std::clamp(height + 3 * drag.y, -kSteepest, kSteepest) - height);
}

void Orbit::pan(const View& view, vec2 drag) {
  const float height = view.ortho_height > 0
                           ? view.ortho_height
                           : 2 * glm::distance(view.eye, view.target) * half_height_at_unit_distance(view.fov);
  shift += vec3(-drag.x, drag.y, 0) * height * glm::mat3(view.world_to_eye());
}

}  // namespace spindrift::viewer

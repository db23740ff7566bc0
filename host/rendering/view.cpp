#include "spindrift/view.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "spindrift/animation.h"
#include "spindrift/simulation.h"

namespace spindrift {
namespace {

constexpr float kSteepest = 1.55F;  // radians; straight up has no left or right

/// Grows `bounds` to hold a mesh with its snow and its black hole, sampled at several times if it is animated.
void add_mesh(const Mesh& mesh, Bounds& bounds) {
  const Snow snow = mesh.snow.value_or(Snow{.level = 0, .color = {}});
  const auto end_of = [](const auto& animated) { return animated.keys.empty() ? 0 : animated.keys.back().at; };
  const double span =
      std::max({0.0, end_of(mesh.position), end_of(mesh.rotation), end_of(mesh.scale), end_of(snow.level),
                end_of(snow.depth), mesh.black_hole ? end_of(mesh.black_hole->position) : 0});
  const int intervals = span > 0 ? 8 : 0;
  for (int index = 0; index <= intervals; ++index) {
    const double time = span * index / std::max(intervals, 1);
    const Bounds rest = bounds_of(mesh, time);
    const float depth = value_at(snow.depth, time) * value_at(snow.level, time);
    for (const vec3 corner : {rest.min, rest.max}) {
      bounds.add(corner);
      bounds.add(corner + depth * look_of(mesh, time, 0).snow_direction, depth);
    }
    if (mesh.black_hole) bounds.add(value_at(mesh.black_hole->position, time));
  }
}

/// Grows `bounds` to hold the particles of a scaled-down copy of the scene at several times, ignoring the outermost 1%.
void add_particles(Scene scene, Bounds& bounds) {
  constexpr double kSampleCount = 20000;
  const Peak peak = estimate_peak(scene);
  if (peak.alive > kSampleCount) scale_to_count(scene, kSampleCount);
  double span = 0;
  for (const Emitter& emitter : scene.emitters) span = std::max(span, std::min(emitter.lifetime.max, 5.0));

  std::erase_if(scene.meshes, [&](const Mesh& mesh) { return !moves_particles(scene, mesh); });
  Simulation sample(std::move(scene), {.device = DeviceKind::cpu});
  for (const double share : {0.0, 0.25, 0.5, 0.75, 0.95}) {
    sample.advance_to(peak.time + share * span);
    std::vector<ParticleState> particles = sample.read_particles();
    const size_t strays = particles.size() / 200;
    for (int axis = 0; axis < 3 && !particles.empty(); ++axis) {
      std::ranges::sort(particles, {}, [axis](const ParticleState& particle) { return particle.position[axis]; });
      for (const ParticleState& particle : std::span(particles).subspan(strays, particles.size() - 2 * strays)) {
        bounds.min[axis] = std::min(bounds.min[axis], particle.position[axis] - particle.size / 2);
        bounds.max[axis] = std::max(bounds.max[axis], particle.position[axis] + particle.size / 2);
      }
    }
  }
}

glm::dvec3 line_of_sight(const View& view) {
  if (view.eye == view.target) return {0, 0, -1};
  return glm::normalize(glm::dvec3(view.target) - glm::dvec3(view.eye));
}

float half_height_at_unit_distance(float fov) { return std::tan(glm::radians(fov) / 2); }

}  // namespace

vec3 View::forward() const { return line_of_sight(*this); }

vec3 View::origin() const {
  if (ortho_height <= 0) return eye;
  const glm::dvec3 sight = line_of_sight(*this);
  return glm::dvec3(target) - sight * glm::dot(glm::dvec3(target), sight);
}

float View::nearest() const {
  if (ortho_height > 0) return static_cast<float>(glm::dot(glm::dvec3(eye), line_of_sight(*this)));
  return std::max(glm::distance(eye, target), 1e-6F) * 1e-3F;
}

glm::mat4 View::world_to_eye() const {
  const bool vertical = std::abs(forward().y) > 0.99999F;
  return glm::translate(glm::lookAt(vec3(0), forward(), vertical ? vec3(0, 0, forward().y) : vec3(0, 1, 0)), -origin());
}

glm::mat4 View::projection(float aspect, float reach) const {
  if (ortho_height > 0) {
    constexpr float kDepthInMetre = 0x1p-40F;
    return {{2 / (ortho_height * aspect), 0, 0, 0},
            {0, 2 / ortho_height, 0, 0},
            {0, 0, -kDepthInMetre, 0},
            {0, 0, -std::max(nearest(), -reach) * kDepthInMetre, 1}};
  }
  const float focal = 1 / half_height_at_unit_distance(fov);
  return {{focal / aspect, 0, 0, 0}, {0, focal, 0, 0}, {0, 0, 0, -1}, {0, 0, nearest(), 0}};
}

SceneCamera::SceneCamera(const Scene& scene) : camera_(scene.camera) {
  if (camera_.position) return;
  Bounds bounds;
  add_particles(scene, bounds);
  for (const Mesh& mesh : scene.meshes) add_mesh(mesh, bounds);
  if (bounds.min.x > bounds.max.x) return;
  centre_ = bounds.min / 2.0F + bounds.max / 2.0F;
  half_size_ = glm::max(bounds.max / 2.0F - bounds.min / 2.0F, 1e-6F);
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

}  // namespace spindrift

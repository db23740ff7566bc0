#include "spindrift/framing.h"

namespace spindrift {

std::optional<Bounds> present_bounds(Simulation& simulation) {
  Bounds bounds;
  simulation.read_particles([&](std::span<const ParticleState> particles) {
    for (const ParticleState& particle : particles) bounds.add(particle.position, particle.size / 2);
  });
  for (size_t mesh = 0; mesh < simulation.scene().meshes.size(); ++mesh) {
    for (const Vertex& vertex : simulation.read_mesh(mesh)) bounds.add(vertex.position);
  }
  return bounds.min.x <= bounds.max.x ? std::optional(bounds) : std::nullopt;
}

Orbit framing(const Bounds& bounds, const View& view, Orbit orbit, float aspect) {
  constexpr float kMargin = 1.1F;
  const vec3 half_size = glm::max(bounds.max / 2.0F - bounds.min / 2.0F, 1e-6F);
  orbit.shift = bounds.min / 2.0F + bounds.max / 2.0F - view.target;
  const glm::mat3 to_eye(orbit.apply(view).world_to_eye());
  const float slope = std::tan(glm::radians(view.fov) / 2);
  float half_height = 0;
  float distance = 0;
  for (int index = 0; index < 8; ++index) {
    const vec3 corner = to_eye * (half_size * (2.0F * vec3(index & 1, index >> 1 & 1, index >> 2) - 1.0F));
    const float reach = kMargin * std::max(std::abs(corner.y), std::abs(corner.x) / aspect);
    half_height = std::max(half_height, reach);
    distance = std::max(distance, corner.z + reach / slope);
  }
  orbit.zoom = view.ortho_height > 0 ? 2 * half_height / view.ortho_height
                                     : distance / std::max(glm::distance(view.eye, view.target), 1e-6F);
  return orbit;
}

}  // namespace spindrift

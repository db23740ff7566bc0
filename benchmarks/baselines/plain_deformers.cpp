#include "benchmarks/baselines/plain_deformers.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <limits>

namespace spindrift::baselines {

using glm::vec3;

void PlainDeformers::snow(vec3 direction, float level, float wetness, float depth) {
  const glm::mat4 model = to_world;
  const glm::mat3 normal_matrix = glm::transpose(glm::inverse(glm::mat3(model)));
  const float threshold = 1 - 2 * (1 - wetness) * level / 3;
#pragma omp parallel for num_threads(threads) firstprivate(model, normal_matrix, direction, threshold)
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    vec3 position = model * glm::vec4(rest_positions[vertex], 1);
    const vec3 normal = glm::normalize(normal_matrix * rest_normals[vertex]);
    const float share = glm::smoothstep(threshold - wetness, threshold, glm::dot(normal, direction));
    position += (direction + normal) * (depth * level * share);
    positions[vertex] = position;
  }
}

void PlainDeformers::black_hole(vec3 hole, float control) {
  using Candidate = std::pair<float, size_t>;  // the least wins
  const glm::mat4 model = to_world;
  Candidate nearest{std::numeric_limits<float>::infinity(), 0};
  Candidate farthest = nearest;
#pragma omp parallel num_threads(threads) firstprivate(model, hole)
  {
    Candidate own_nearest{std::numeric_limits<float>::infinity(), 0};
    Candidate own_farthest = own_nearest;
#pragma omp for
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
      const vec3 offset = vec3(model * glm::vec4(rest_positions[vertex], 1)) - hole;
      const float squared = glm::dot(offset, offset);
      if (squared < own_nearest.first) own_nearest = {squared, vertex};
      if (-squared < own_farthest.first) own_farthest = {-squared, vertex};
    }
#pragma omp critical
    {
      nearest = std::min(nearest, own_nearest);
      farthest = std::min(farthest, own_farthest);
    }
  }
  const vec3 start = model * glm::vec4(rest_positions[nearest.second], 1);
  const float reach = glm::distance(start, vec3(model * glm::vec4(rest_positions[farthest.second], 1)));
  const float inverse_reach = reach > 0 ? 1 / reach : 0;
#pragma omp parallel for num_threads(threads) firstprivate(model, hole, start, inverse_reach)
  for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
    const vec3 position = model * glm::vec4(rest_positions[vertex], 1);
    const float delay = std::min(glm::distance(position, start) * inverse_reach, 1.0F);
    positions[vertex] = position + (hole - position) * std::clamp(control - delay, 0.0F, 1.0F);
  }
}

}  // namespace spindrift::baselines

// Snow and the black hole as one would first write them: threaded loops over arrays of vectors.
#pragma once

#include <glm/mat4x4.hpp>

#include <vector>

namespace spindrift::baselines {

struct PlainDeformers {
  std::vector<glm::vec3> rest_positions;
  std::vector<glm::vec3> rest_normals;
  std::vector<glm::vec3> positions;
  glm::mat4 to_world;
  int threads;

  void snow(glm::vec3 direction, float level, float wetness, float depth);
  void black_hole(glm::vec3 hole, float control);
};

}  // namespace spindrift::baselines

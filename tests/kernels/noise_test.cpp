#include "kernels/maths/noise.h"

#include <glm/glm.hpp>
#include <gmock/gmock.h>

#include <random>

namespace spindrift::kernels {
namespace {

constexpr glm::uvec3 kPhase(0x12345678, 0x9ABCDEF0, 0x0F1E2D3C);

std::vector<vec3> scattered_points(int count, float reach) {
  std::mt19937 generator(1);  // NOLINT(bugprone-random-generator-seed): the same points at every run
  std::uniform_real_distribution<float> along(-reach, reach);
  std::vector<vec3> points(count);
  for (vec3& point : points) point = {along(generator), along(generator), along(generator)};
  return points;
}

vec3 noise_at(vec3 point, uint32_t seed, uvec3 phase) { return curl_noise(simplex_at(point, seed), phase); }

TEST(Noise, HasAnRmsOfOneAndNoDrift) {
  constexpr int kPoints = 100000;
  glm::dvec3 sum(0);
  glm::dvec3 squares(0);
  for (const vec3 point : scattered_points(kPoints, 100)) {
    const glm::dvec3 field(noise_at(point, 7, kPhase));
    sum += field;
    squares += field * field;
  }
  EXPECT_NEAR(std::sqrt((squares.x + squares.y + squares.z) / kPoints), 1, 0.01);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(sum[axis] / kPoints, 0, 0.01);
    EXPECT_NEAR(squares[axis] / kPoints, 1 / 3.0, 0.01);
  }
}

TEST(Noise, HasNoDivergence) {
  constexpr float kStep = 1.0F / 512;
  double steepest = 0;
  for (const vec3 point : scattered_points(10000, 4)) {
    double divergence = 0;
    for (int axis = 0; axis < 3; ++axis) {
      glm::vec3 offset(0);
      offset[axis] = kStep;
      const glm::vec3 change = noise_at(point + vec3(offset), 7, kPhase) - noise_at(point - vec3(offset), 7, kPhase);
      divergence += change[axis] / (2 * kStep);
      steepest = std::max<double>(steepest, std::abs(change[axis]) / (2 * kStep));
    }
    ASSERT_NEAR(divergence, 0, 0.01);
  }
  EXPECT_GT(steepest, 5);
}

TEST(Noise, IsContinuousAcrossCellsAndWhereThePhaseWraps) {
  const vec3 step = vec3(1, 0.7F, -0.4F) / 2048.0F;
  for (int index = -10000; index < 10000; ++index) {
    const vec3 point = step * static_cast<float>(index);
    ASSERT_LT(length(noise_at(point + step, 7, kPhase) - noise_at(point, 7, kPhase)), 0.02);
    ASSERT_LT(length(noise_at(point, 7, glm::uvec3(0)) - noise_at(point, 7, glm::uvec3(~0U))), 1e-5);
  }
}

}  // namespace
}  // namespace spindrift::kernels

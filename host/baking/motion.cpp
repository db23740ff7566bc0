// Optical flow by Lucas and Kanade's least squares, from coarse to fine.
//
// A player reads the vector m at a pixel, and then the frame at -m times the blend. So m is fitted in just that form,
// to true pictures between the frames. Unlike particles' velocities, that follows growth, spin, flipbooks and meshes.

#include "host/baking/motion.h"

#include "host/baking/field.h"

namespace spindrift {
namespace {

using Light = Field<glm::vec4>;

constexpr int kCoarsestSide = 16;
constexpr int kRounds = 4;
/// The pull towards the coarser level's answer, as a share of the mean evidence. It alone decides where all is flat.
constexpr float kStiffness = 0.05F;

struct Target {
  Light light;
  float lead;  // in frames
};

/// A row of the normal equations for each axis: the matrix, and then the right-hand side.
using Equations = glm::mat2x3;

/// Light past 1 is rolled off, or a few bright pixels would decide everything.
Light compressed(const Image& image) {
  return Light::made({image.width, image.height},
                     [&](glm::ivec2 at) { return image.at(at.x, at.y) / (1.0F + image.at(at.x, at.y)); });
}

Field<glm::mat2x4> slopes_of(const Light& light) {
  return Field<glm::mat2x4>::made(light.size, [&](glm::ivec2 at) {
    const auto slope = [&](glm::ivec2 step) { return (light[at + step] - light[at - step]) / 2.0F; };
    return glm::mat2x4(slope({1, 0}), slope({0, 1}));
  });
}

Field<vec2> refine(const Light& frame, const std::vector<Target>& targets, const Field<vec2>& prior) {
  const Field<glm::mat2x4> slopes = slopes_of(frame);
  const vec2 longest = vec2(frame.size) / 4.0F;
  Field<vec2> motion = prior;
  for (int round = 0; round < kRounds; ++round) {
    float evidence = 0;
    const auto equations_at = [&](glm::ivec2 at) {
      Equations sum(0);
      for (const auto& [light, lead] : targets) {
        const vec2 source = vec2(at) - lead * motion[at];
        const glm::mat2x4 change = slopes.sample(source) * -lead;
        const glm::vec4 wanted = light[at] - frame.sample(source) + change * motion[at];
        for (int axis = 0; axis < 2; ++axis) sum[axis] += vec3(change[axis] * change, glm::dot(change[axis], wanted));
      }
      evidence += sum[0].x + sum[1].y;
      return sum;
    };
    const Field<Equations> equations = Field<Equations>::made(frame.size, equations_at).blurred().blurred(2);
    const float pull = kStiffness * evidence / static_cast<float>(frame.values.size()) + 1e-12F;
    motion = Field<vec2>::made(frame.size, [&](glm::ivec2 at) {
      const Equations& rows = equations[at];
      const glm::dmat2 matrix = glm::dmat2(rows) + glm::dmat2(pull + 1e-4F * (rows[0].x + rows[1].y));
      const vec2 solved = glm::inverse(matrix) * glm::dvec2(vec2(rows[0].z, rows[1].z) + pull * prior[at]);
      // The slopes hold for about a pixel, which half a frame of this move covers.
      return glm::clamp(glm::clamp(solved, motion[at] - 2.0F, motion[at] + 2.0F), -longest, longest);
    });
  }
  return motion;
}

Field<vec2> fit(const Light& frame, const std::vector<Target>& targets) {
  Field<vec2> coarse{{1, 1}, {vec2(0)}};
  if (std::min(frame.size.x, frame.size.y) >= 2 * kCoarsestSide) {
    std::vector<Target> halves;
    halves.reserve(targets.size());
    for (const auto& [light, lead] : targets) halves.push_back({light.blurred().halved(), lead});
    coarse = fit(frame.blurred().halved(), halves);
  }
  return refine(frame, targets,
                Field<vec2>::made(frame.size, [&](glm::ivec2 at) { return 2.0F * coarse.sample_enlarged(at); }));
}

}  // namespace

std::vector<vec2> fit_motion(const Image& frame, const Image* before, const Image* after) {
  std::vector<Target> targets;
  if (before != nullptr) targets.push_back({compressed(*before), -0.5F});
  if (after != nullptr) targets.push_back({compressed(*after), 0.5F});
  return fit(compressed(frame), targets).values;
}

}  // namespace spindrift

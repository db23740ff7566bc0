// Optical flow by Lucas and Kanade's least squares, from coarse to fine.
//
// A player reads the vector m at a pixel, and then the frame at -m times the blend. So m is fitted in just that form,
// to true pictures between the frames. Unlike particles' velocities, that follows growth, spin, flipbooks and meshes.
//
// The player's blend already handles fading, so each channel of each window may also change by its own gain. The gains
// are eliminated from the equations, and only the motion is solved for.

#include "host/baking/motion.h"

#include "host/images/field.h"

namespace spindrift {
namespace {

using Light = Field<glm::vec4>;

constexpr int kCoarsestSide = 16;
constexpr int kRounds = 4;
/// Regularisation towards the coarser level's answer, relative to the mean gradient energy. It decides flat regions.
constexpr float kStiffness = 0.05F;
/// Motion is dropped below this significance, and kept in full from twice as much.
constexpr float kLeastSignificance = 0.1F;
constexpr float kTiny = 1e-20F;

enum class Brightness : uint8_t { constant, free };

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

template <class T>
Field<T> window_means(const Field<T>& terms) {
  return terms.blurred().blurred(2);
}

/// If two pixels differ only by a gain, their compressed values differ by a multiple of this.
glm::vec4 gain_basis(glm::vec4 from, glm::vec4 to) { return from * (1.0F - to); }

/// The normal equations of each window, and the part of them that gains can explain.
struct System {
  Field<Equations> whole;
  Field<Equations> by_gains;
};

Light gains_between(const Light& from, const Light& to) {
  const auto sums = window_means(Field<glm::mat2x4>::made(
      from.size, [&](glm::ivec2 at) { return glm::mat2x4(from[at] * to[at], from[at] * from[at]); }));
  return Light::made(from.size, [&](glm::ivec2 at) { return (sums[at][0] + 1e-12F) / (sums[at][1] + 1e-12F); });
}

System linearise(const Light& frame, const Field<glm::mat2x4>& slopes, const std::vector<Target>& targets,
                 const Field<vec2>& motion, Brightness brightness) {
  Field<Equations> own{frame.size, std::vector(frame.values.size(), Equations(0))};
  Field<Equations> by_gains = own;
  for (const Target& target : targets) {
    const auto source_of = [&](glm::ivec2 at) { return vec2(at) - target.lead * motion[at]; };
    const Light moved = Light::made(frame.size, [&](glm::ivec2 at) { return frame.sample(source_of(at)); });
    const Light gains =
        brightness == Brightness::free ? gains_between(moved, target.light) : Light{{1, 1}, {glm::vec4(1)}};
    Equations* sum = own.values.data();
    const auto products = Field<glm::mat4>::made(frame.size, [&](glm::ivec2 at) {
      // Scale both pictures to the dimmer one's brightness, or the update would be too long by the factor of the gain.
      const glm::vec4 frame_share = glm::min(gains[at], 1.0F);
      const glm::vec4 target_share = 1.0F / glm::max(gains[at], 1.0F);
      const glm::mat2x4 slope = slopes.sample(source_of(at)) * -target.lead;
      const glm::mat2x4 change(slope[0] * frame_share, slope[1] * frame_share);
      const glm::vec4 wanted = (target.light[at] - moved[at]) * target_share + change * motion[at];
      const glm::mat3x4 terms(change[0], change[1], wanted);
      *sum++ += Equations(change[0] * terms, change[1] * terms);
      const glm::vec4 basis = gain_basis(moved[at], target.light[at]) * target_share;
      return glm::mat4(basis * change[0], basis * change[1], basis * wanted, basis * basis);
    });
    if (brightness == Brightness::constant) continue;
    const auto add = [](const glm::mat4& sums, Equations rows) {
      for (int axis = 0; axis < 2; ++axis) rows[axis] += sums[axis] / (sums[3] + kTiny) * glm::mat3x4(sums);
      return rows;
    };
    std::ranges::transform(window_means(products).values, by_gains.values, by_gains.values.begin(), add);
  }
  return {window_means(own), std::move(by_gains)};
}

Field<vec2> refine(const Light& frame, const std::vector<Target>& targets, const Field<vec2>& prior,
                   Brightness brightness) {
  const Field<glm::mat2x4> slopes = slopes_of(frame);
  const vec2 longest = vec2(frame.size) / 4.0F;
  const auto trace = [](const Equations& rows) { return rows[0].x + rows[1].y; };
  Field<vec2> motion = prior;
  for (int round = 0; round < kRounds; ++round) {
    const System system = linearise(frame, slopes, targets, motion, brightness);
    float evidence = 0;
    for (size_t at = 0; at < frame.values.size(); ++at)
      evidence += trace(system.whole.values[at] - system.by_gains.values[at]);
    const float least_pull = kStiffness * std::max(evidence, 0.0F) / static_cast<float>(frame.values.size()) + 1e-12F;
    motion = Field<vec2>::made(frame.size, [&](glm::ivec2 at) {
      const Equations rows = system.whole[at] - system.by_gains[at];
      const float pull = least_pull + 1e-4F * trace(system.whole[at]);
      const glm::dmat2 matrix = glm::dmat2(rows) + glm::dmat2(pull);
      const vec2 solved = glm::inverse(matrix) * glm::dvec2(vec2(rows[0].z, rows[1].z) + pull * prior[at]);
      // The gradients are valid for about a pixel. Targets are half a frame away, so the motion may change by two.
      return glm::clamp(glm::clamp(solved, motion[at] - 2.0F, motion[at] + 2.0F), -longest, longest);
    });
  }
  return motion;
}

Field<vec2> fit(const Light& frame, const std::vector<Target>& targets, Brightness brightness) {
  Field<vec2> coarse{{1, 1}, {vec2(0)}};
  if (std::min(frame.size.x, frame.size.y) >= 2 * kCoarsestSide) {
    std::vector<Target> halves;
    halves.reserve(targets.size());
    for (const auto& [light, lead] : targets) halves.push_back({light.blurred().halved(), lead});
    coarse = fit(frame.blurred().halved(), halves, brightness);
  }
  return refine(frame, targets,
                Field<vec2>::made(frame.size, [&](glm::ivec2 at) { return 2.0F * coarse.sample_enlarged(at); }),
                brightness);
}

/// The squared error of the moved frame round each pixel: as it is, and with the best gains.
Field<vec2> errors_of(const Light& frame, const std::vector<Target>& targets, const Field<vec2>& motion) {
  Field<vec2> errors{frame.size, std::vector(frame.values.size(), vec2(0))};
  for (const Target& target : targets) {
    const auto products_at = [&](glm::ivec2 at) {
      const glm::vec4 moved = frame.sample(vec2(at) - target.lead * motion[at]);
      const glm::vec4 gap = target.light[at] - moved;
      const glm::vec4 basis = gain_basis(moved, target.light[at]);
      return glm::mat3x4(gap * gap, gap * basis, basis * basis);
    };
    const auto add = [](const glm::mat3x4& sums, vec2 error) {
      const glm::vec4 left = glm::max(sums[0] - sums[1] * (sums[1] / (sums[2] + kTiny)), 0.0F);
      return error + glm::vec4(1) * glm::mat2x4(sums[0], left);
    };
    std::ranges::transform(window_means(Field<glm::mat3x4>::made(frame.size, products_at)).blurred(4).values,
                           errors.values, errors.values.begin(), add);
  }
  return errors;
}

/// Within a window, growth looks much like a change of gain, so free gains absorb some of it. So the fit is also made
/// without gains, and each region takes whichever motion leaves the smaller error.
Field<vec2> best_fit(const Light& frame, const std::vector<Target>& targets) {
  const Field<vec2> with_gains = fit(frame, targets, Brightness::free);
  const Field<vec2> without = fit(frame, targets, Brightness::constant);
  const Field<vec2> errors_with = errors_of(frame, targets, with_gains).blurred(8);
  const Field<vec2> errors_without = errors_of(frame, targets, without).blurred(8);
  return Field<vec2>::made(frame.size, [&](glm::ivec2 at) {
    const float share = errors_with[at].y / (errors_with[at].y + errors_without[at].x + kTiny);
    return glm::mix(with_gains[at], without[at], glm::smoothstep(0.4F, 0.6F, share));
  });
}

/// Least squares finds motion in any change. This keeps only motion that explains much more than the gains alone do.
Field<vec2> significant_moves(const Light& frame, const std::vector<Target>& targets, const Field<vec2>& motion) {
  const Field<vec2> still = errors_of(frame, targets, {{1, 1}, {vec2(0)}});
  const Field<vec2> moved = errors_of(frame, targets, motion);
  return Field<vec2>::made(frame.size, [&](glm::ivec2 at) {
    const float significance = (still[at].y - moved[at].y) / (std::sqrt(moved[at].y * still[at].x) + kTiny);
    return motion[at] * glm::smoothstep(kLeastSignificance, 2 * kLeastSignificance, significance);
  });
}

}  // namespace

std::vector<vec2> fit_motion(const Image& frame, const Image* before, const Image* after) {
  std::vector<Target> targets;
  if (before != nullptr) targets.push_back({compressed(*before), -0.5F});
  if (after != nullptr) targets.push_back({compressed(*after), 0.5F});
  const Light light = compressed(frame);
  return significant_moves(light, targets, best_fit(light, targets)).values;
}

}  // namespace spindrift

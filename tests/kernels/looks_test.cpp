#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using State = const ParticleState&;

class Looks : public OnEachDevice {
 protected:
  /// Particles of every age.
  static States stream(const std::string& keys) {
    return run("[[emitter]]\nrate = 5000\n" + keys, 3.01).read_particles();
  }
};
ON_EACH_DEVICE(Looks);

TEST_P(Looks, SizeFollowsItsCurveAndHoldsBeyondTheEnds) {
  const States states = stream("lifetime = [1, 2]\nsize = 2\nsize_over_life = [[0.2, 1], [0.4, 3], [0.8, 0.5]]");
  const auto error = [](State state) {
    const double share = std::clamp<double>(state.age / state.lifetime, 0.2, 0.8);
    return state.size - 2 * (share < 0.4 ? 1 + 10 * (share - 0.2) : 3 - 6.25 * (share - 0.4));
  };
  EXPECT_LT(worst(states, error), 1e-5);
}

TEST_P(Looks, ColourOverLifeIsMixedInLinearLightAndTinted) {
  const States states = stream("color = [1, 0.5, 1]\ncolor_over_life = [[0, '#ffff00'], [1, '#00ffff00']]");
  const auto error = [](State state) {
    return glm::distance(state.color, glm::vec4(1 - state.age, 0.214041, state.age, 1 - state.age));
  };
  EXPECT_LT(worst(states, error), 1e-5);
}

TEST_P(Looks, ColourFollowsSpeed) {
  const States states = stream("radial_speed = [0, 10]\ncolor_by_speed = [[2, '#ff0000'], [6, '#0000ff']]");
  const auto error = [](State state) {
    const float blue = std::clamp((glm::length(state.velocity) - 2) / 4, 0.0F, 1.0F);
    return glm::distance(state.color, glm::vec4(1 - blue, 0, blue, 1));
  };
  EXPECT_LT(worst(states, error), 1e-5);
}

TEST_P(Looks, RandomValuesAreEvenAndIndependent) {
  const States states = stream("lifetime = 9\ncolor = ['#ff0000', '#00ff00']\nsize = [1, 2]\nangle = [0, 90]");
  EXPECT_LT(worst(states, [](State state) { return state.color.r + state.color.g - 1; }), 1e-6);
  const auto all_low = [](State state) { return state.color.g < 0.5 && state.size < 1.5 && state.rotation < 45; };
  EXPECT_NEAR(mean(states, all_low), 0.125, 0.01);
}

TEST_P(Looks, RandomValuesLastALifetime) {
  const std::string toml = "emitter = [{ bursts = [{ count = 900 }], lifetime = [1, 3], size = [1, 2] }]";
  const States young = run(toml, 0).read_particles();
  EXPECT_EQ(worst(run(toml, 2).read_particles(), [&](State state) { return state.size - young[state.id].size; }), 0);
}

TEST_P(Looks, SpinTurnsFromTheStartingAngle) {
  for (const char* lifetime : {"2", "1000"}) {
    const States states = stream(fmt::format("lifetime = {}\nangle = 30\nspin = -200", lifetime));
    EXPECT_LT(worst(states, [](State state) { return std::remainder(state.rotation - 30 + 200 * state.age, 360); }),
              1e-3);
  }
}

TEST_P(Looks, CurvesHoldTheirFirstValueInAnEndlessLife) {
  const States states = stream("stop = 1\nlifetime = inf\nsize = 1\nsize_over_life = [[0, 3], [1, 5]]");
  EXPECT_EQ(worst(states, [](State state) { return state.size - 3; }), 0);
}

}  // namespace
}  // namespace spindrift::tests

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using State = const ParticleState&;

float from_axis(vec3 point) { return std::hypot(point.x, point.z); }

class Shapes : public OnEachDevice {
 protected:
  static States newborns(const std::string& keys, int count = 100000) {
    return run(fmt::format("[[emitter]]\nbursts = [{{ count = {} }}]\n{}", count, keys), 0).read_particles();
  }

  static void expect_centred(const States& states) {
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(mean(states, [axis](State state) { return state.position[axis]; }), 0, 0.02);
    }
  }
};
ON_EACH_DEVICE(Shapes);

TEST_P(Shapes, BallIsEvenByVolume) {
  const States states = newborns("shape.type = 'sphere'", sized(1000000, 60000));
  EXPECT_NEAR(mean(states, [](State state) { return glm::length(state.position) < 0.5; }), 0.125, sized(0.002, 0.008));
  EXPECT_NEAR(worst(states, [](State state) { return glm::length(state.position); }), 1, 1e-4);
  expect_centred(states);
}

TEST_P(Shapes, SphereShellIsEvenByArea) {
  const States states = newborns("shape = { type = 'sphere', radius = 2, shell = true }\nradial_speed = 6");
  EXPECT_LT(worst(states, [](State state) { return glm::length(state.position) - 2; }), 1e-5);
  EXPECT_LT(worst(states, [](State state) { return glm::distance(state.velocity, 3.0F * state.position); }), 1e-5);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(mean(states, [axis](State state) { return state.position[axis] > 1; }), 0.25, 0.005);
  }
}

TEST_P(Shapes, DiscIsEvenByArea) {
  const States states = newborns("shape.type = 'disc'", sized(1000000, 60000));
  EXPECT_NEAR(mean(states, [](State state) { return from_axis(state.position) < 0.5; }), 0.25, sized(0.002, 0.008));
  EXPECT_EQ(worst(states, [](State state) { return state.position.y; }), 0);
  expect_centred(states);
}

TEST_P(Shapes, DiscMayHaveAHoleOrBeARim) {
  const States ring = newborns("shape = { type = 'disc', radius = 3, inner_radius = 1 }");
  EXPECT_NEAR(worst(ring, [](State state) { return from_axis(state.position) - 2; }), 1, 1e-4);
  EXPECT_NEAR(mean(ring, [](State state) { return from_axis(state.position) < 2; }), 3 / 8.0, 0.005);
  const States rim = newborns("shape = { type = 'disc', radius = 3, shell = true }\nradial_speed = 3");
  EXPECT_LT(worst(rim, [](State state) { return from_axis(state.position) - 3; }), 1e-5);
  EXPECT_LT(worst(rim, [](State state) { return glm::distance(state.velocity, state.position); }), 1e-5);
}

TEST_P(Shapes, BoxIsEvenByVolume) {
  const States states = newborns("shape = { type = 'box', size = [1, 2, 3] }");
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(worst(states, [axis](State state) { return state.position[axis]; }), (axis + 1) / 2.0, 1e-3);
  }
  const auto in_corner = [](State state) { return glm::all(glm::greaterThan(state.position, vec3(0))); };
  EXPECT_NEAR(mean(states, in_corner), 0.125, 0.004);
}

TEST_P(Shapes, BoxShellSharesItsFacesByArea) {
  const States states = newborns("shape = { type = 'box', size = [1, 2, 3], shell = true }");
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-0.5, 0.5}) {
      const auto on_face = [=](State state) { return state.position[axis] == side * (axis + 1); };
      EXPECT_NEAR(mean(states, on_face), 6.0 / (axis + 1) / 22, 0.005);
    }
  }
}

TEST_P(Shapes, ConeIsEvenByVolumeOrArea) {
  const auto slope = [](State state) { return from_axis(state.position) / (state.position.y + 2); };
  const auto in_tip = [](State state) { return state.position.y < 0; };
  const States solid = newborns("shape = { type = 'cone', radius = 2, height = 4 }\nradial_speed = 1");
  EXPECT_NEAR(worst(solid, slope), 0.5, 1e-4);
  EXPECT_NEAR(mean(solid, in_tip), 0.125, 0.004);
  EXPECT_NEAR(mean(solid, [&](State state) { return slope(state) < 0.25; }), 0.25, 0.005);
  const auto off_ray = [](State state) {
    return glm::distance(state.velocity, glm::normalize(state.position + vec3(0, 2, 0)));
  };
  EXPECT_LT(worst(solid, off_ray), 1e-4);

  const States shell = newborns("shape = { type = 'cone', radius = 2, height = 4, shell = true }");
  EXPECT_LT(worst(shell, [&](State state) { return slope(state) - 0.5; }), 1e-4);
  EXPECT_NEAR(mean(shell, in_tip), 0.25, 0.005);
}

TEST_P(Shapes, TorusHasMoreInItsOuterHalf) {
  const auto in_tube = [](State state) { return std::hypot(from_axis(state.position) - 2, state.position.y); };
  const auto outer = [](State state) { return from_axis(state.position) > 2; };
  // By Pappus's theorems, from the centroids of a half disc and of a half circle.
  const States solid = newborns("shape = { type = 'torus', radius = 2, tube_radius = 1 }");
  EXPECT_NEAR(worst(solid, in_tube), 1, 1e-4);
  EXPECT_NEAR(mean(solid, outer), 0.5 + 1 / (3 * kPi), 0.005);
  EXPECT_NEAR(mean(solid, [&](State state) { return in_tube(state) < 0.5; }), 0.25, 0.005);
  const States shell = newborns("shape = { type = 'torus', radius = 2, tube_radius = 1, shell = true }");
  EXPECT_LT(worst(shell, [&](State state) { return in_tube(state) - 1; }), 1e-5);
  EXPECT_NEAR(mean(shell, outer), 0.5 + 1 / (2 * kPi), 0.005);
  expect_centred(shell);
}

TEST_P(Shapes, LineTurnsAndMovesWithItsEmitter) {
  const States states = newborns(
      "shape = { type = 'line', length = 4 }\nposition = [5, 0, 0]\nrotation = [0, 0, 90]\nvelocity = [1, 0, 0]");
  EXPECT_EQ(worst(states, [](State state) { return std::hypot(state.position.x - 5, state.position.z); }), 0);
  EXPECT_NEAR(mean(states, [](State state) { return state.position.y > 1; }), 0.25, 0.005);
  EXPECT_EQ(states[0].velocity, vec3(0, 1, 0));
}

TEST_P(Shapes, GridFillsXThenYThenZAndStartsAgain) {
  const std::string grid = "shape = { type = 'grid', counts = [3, 5, 7], spacing = 2";
  const auto stray = [](State state) {
    const vec3 offset =
        glm::abs(state.position - 2.0F * vec3(state.id % 3, state.id / 3 % 5, state.id / 15 % 7) + vec3(2, 4, 6));
    return std::max({offset.x, offset.y, offset.z});
  };
  EXPECT_EQ(worst(newborns(grid + " }", 2000), stray), 0);
  EXPECT_NEAR(worst(newborns(grid + ", jitter = 0.25 }", 2000), stray), 0.25, 1e-3);
}

TEST_P(Shapes, SpreadIsEvenWithinItsConeAndKeepsTheSpeed) {
  for (const vec3 aim : {vec3(0, 3, 0), vec3(-3, 0, 0), vec3(0, 0, 3), vec3(1, 2, -2)}) {
    const States states = newborns(fmt::format("velocity = [{}, {}, {}]\nspread = 60", aim.x, aim.y, aim.z), 40000);
    const auto drop = [aim](State state) { return 1 - glm::dot(state.velocity, aim) / 9; };
    EXPECT_LT(worst(states, [](State state) { return glm::length(state.velocity) - 3; }), 1e-5);
    EXPECT_NEAR(worst(states, drop), 0.5, 1e-3);
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(mean(states, [axis](State state) { return state.velocity[axis]; }), 0.75 * aim[axis], 0.03);
    }
  }
  EXPECT_EQ(newborns("spread = 60", 1)[0].velocity, vec3(0));
}

TEST_P(Shapes, RadialSpeedFromAPointGoesEveryWay) {
  const States states = newborns("radial_speed = [2, 4]");
  EXPECT_NEAR(worst(states, [](State state) { return glm::length(state.velocity) - 3; }), 1, 1e-3);
  EXPECT_NEAR(mean(states, [](State state) { return glm::length(state.velocity); }), 3, 0.01);
  EXPECT_NEAR(mean(states, [](State state) { return glm::normalize(state.velocity).z > 0.5; }), 0.25, 0.005);
}

TEST_P(Shapes, AMovingEmitterHandsOnItsVelocity) {
  const Scene scene = stepped_at(
      10, "emitter = [{ rate = 100, inherit_velocity = 0.25, position.keys = [[0, [0, 0, 0]], [2, [16, 0, 0]]] }]");
  const States states = run(scene, 0.9).read_particles();
  EXPECT_LT(worst(states, [](State state) { return state.velocity.x - 2; }), 1e-6);
  EXPECT_LT(worst(states, [](State state) { return state.position.x - 8 * (0.9 - state.age) - 2 * state.age; }), 1e-5);
}

TEST_P(Shapes, ATurningEmitterAimsEachBirthAtItsOwnTime) {
  const Scene scene = stepped_at(10, R"(
    [[emitter]]
    rate = 1000
    velocity = [1, 0, 0]
    rotation = { keys = [[0, [0, 0, 0]], [0.25, [0, 0, 360]]], loop = true })");
  const auto error = [](State state) {
    const double angle = 8 * kPi * static_cast<double>(state.id) / 1000;
    return std::hypot(state.velocity.x - std::cos(angle), state.velocity.y - std::sin(angle));
  };
  EXPECT_LT(worst(run(scene, 0.95).read_particles(), error), 1e-5);
}

TEST_P(Shapes, ATurningEmitterFlingsParticlesOffItsRim) {
  const States states = newborns(R"(
    shape = { type = "disc", shell = true }
    inherit_velocity = 1
    rotation.keys = [[0, [0, 0, 90]], [1, [0, 180, 90]]])",
                                 1000);
  const auto error = [](State state) {
    return glm::distance(state.velocity, glm::cross(vec3(-kPi, 0, 0), state.position));
  };
  EXPECT_LT(worst(states, error), 1e-5);
}

}  // namespace
}  // namespace spindrift::tests

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using State = const ParticleState&;

/// A solid, and the distance to its surface, which is negative inside.
struct Solid {
  const char* keys;
  double (*distance)(glm::dvec3 point);
};

double outside_box(glm::dvec3 point, glm::dvec3 half_size) {
  const glm::dvec3 gap = glm::abs(point) - half_size;
  return std::max({gap.x, gap.y, gap.z});
}

glm::dvec3 turned_back_30(glm::dvec3 p) {
  return {p.x * std::sqrt(0.75) + p.y / 2, p.y * std::sqrt(0.75) - p.x / 2, p.z};
}

constexpr std::array kSolids = std::to_array<Solid>({
    {"type = 'plane'\nnormal = [3, 4, 0]", [](glm::dvec3 p) { return 0.6 * p.x + 0.8 * p.y; }},
    {"type = 'plane'\nrotation = [0, 0, 30]", [](glm::dvec3 p) { return turned_back_30(p).y; }},
    {"type = 'sphere'\nposition = [0.5, 0, 0]", [](glm::dvec3 p) { return glm::distance(p, {0.5, 0, 0}) - 1; }},
    {"type = 'box'\nsize = [3, 1, 2]\nrotation = [0, 0, 30]",
     [](glm::dvec3 p) { return outside_box(turned_back_30(p), {1.5, 0.5, 1}); }},
    {"type = 'box'\nsize = [7, 9, 8]\nrotation = [0, 0, 30]\ninside = true",
     [](glm::dvec3 p) { return -outside_box(turned_back_30(p), {3.5, 4.5, 4}); }},
    {"type = 'capsule'\nheight = 3\nrotation = [0, 0, 90]",
     [](glm::dvec3 p) { return glm::distance(p, {std::clamp(p.x, -1.0, 1.0), 0, 0}) - 0.5; }},
});

class Colliders : public OnEachDevice {};
ON_EACH_DEVICE(Colliders);

TEST_P(Colliders, NothingTunnelsThroughAThinSlab) {
  const Scene scene = stepped_at(30, R"(
    collider = [{ type = "box", position = [5, 0, 0], size = [0.01, 100, 100] }]
    emitter = [{ bursts = [{ count = 10000 }], shape.type = "sphere", velocity = [100, 0, 0], spread = 30 }])");
  for (const double time : {0.05, 0.06, 0.1, 0.5}) {
    const States states = run(scene, time).read_particles();
    EXPECT_EQ(states.size(), 10000U);
    EXPECT_EQ(mean(states, [](State state) { return state.position.x > 4.995; }), 0);
  }
}

TEST_P(Colliders, KillJustThoseWhosePathsMeetThem) {
  for (const Solid& solid : kSolids) {
    SCOPED_TRACE(solid.keys);
    const Scene scene = stepped_at(10, std::string(R"(
      emitter = [{ bursts = [{ count = 500 }], position = [0, 2.5, 0], shape.type = "box", velocity = [[-40, -70, -30], [40, 0, 30]] }]
      [[collider]]
      kill = true
      )") + solid.keys);
    const States survivors = run(scene, 0.1).read_particles();
    EXPECT_THAT(survivors.size(), testing::AllOf(testing::Gt(20U), testing::Lt(490U)));
    for (State state : run(scene, 0).read_particles()) {
      double nearest = 1e9;
      for (int part = 0; part <= 400; ++part) {
        nearest =
            std::min(nearest, solid.distance(state.position + state.velocity * (static_cast<float>(part) / 4000)));
      }
      if (std::abs(nearest) < 0.01) continue;
      ASSERT_EQ(std::ranges::binary_search(survivors, state.id, {}, &ParticleState::id), nearest > 0) << state.id;
    }
  }
}

TEST_P(Colliders, KeepParticlesOutAndAddNoEnergy) {
  for (const Solid& solid : kSolids) {
    SCOPED_TRACE(solid.keys);
    Simulation simulation = run(std::string(R"(
      force = [{ type = "gravity" }]
      emitter = [{ bursts = [{ count = 500 }], lifetime = 9, position = [0, 2.5, 0], shape.type = "box", radial_speed = 2 }]
      [[collider]]
      bounce = 0.6
      )") + solid.keys,
                                0);
    const auto energy = [](State state) {
      return glm::dot(state.velocity, state.velocity) / 2 + kGravity * state.position.y;
    };
    const States first = simulation.read_particles();
    for (int sample = 1; sample <= 40; ++sample) {
      simulation.advance_to(sample * 0.093);
      for (State state : simulation.read_particles()) {
        ASSERT_GE(solid.distance(state.position), -1e-6) << state.id << " at " << simulation.time();
        ASSERT_LE(energy(state), energy(first[state.id]) + 0.01) << state.id << " at " << simulation.time();
      }
    }
  }
}

TEST_P(Colliders, ABounceIsExactAtAnyStepRate) {
  const double speed = std::sqrt(2 * kGravity * 20);
  const double since = 3 - speed / kGravity;
  const std::string drop = one_particle("position = [0, 20, 0]\n[[force]]\ntype = 'gravity'\n[[collider]]\n");
  for (const char* floor : {"type = 'plane'", "type = 'sphere'\nposition = [0, -1, 0]",
                            "type = 'box'\nposition = [0, -0.5, 0]", "type = 'capsule'\nposition = [0, -1, 0]"}) {
    for (const double rate : {7.0, 24.0, 60.0, 144.0}) {
      const ParticleState state = only_particle(run(stepped_at(rate, drop + floor), 3));
      EXPECT_THAT(state.velocity, IsNear({0, speed / 2 - kGravity * since, 0}, 1e-3)) << floor << rate;
      EXPECT_THAT(state.position, IsNear({0, (speed - kGravity * since) * since / 2, 0}, 1e-3)) << floor << rate;
    }
  }
}

TEST_P(Colliders, ASphereReflectsAboutItsNormal) {
  const ParticleState state = only_particle(
      run(one_particle("position = [0.6, 2.8, 0]\nvelocity = [0, -25, 0]\n[[collider]]\ntype = 'sphere'\nbounce = 1"),
          0.12));
  EXPECT_THAT(state.velocity, IsNear({24, 7, 0}, 1e-3));
  EXPECT_THAT(state.position, IsNear({0.6 + 24 * 0.04, 0.8 + 7 * 0.04, 0}, 1e-4));
}

TEST_P(Colliders, AContainerFoldsAPathWithSeveralHitsInAStep) {
  const Scene scene =
      stepped_at(10, one_particle("velocity = [17, 11, 0]\n[[collider]]\ntype = 'box'\ninside = true\nbounce = 1"));
  const auto folded = [](double x) { return std::asin(std::sin(kPi * x)) / kPi; };
  EXPECT_THAT(only_particle(run(scene, 1.23)).position, IsNear({folded(17 * 1.23), folded(11 * 1.23), 0}, 1e-4));
}

TEST_P(Colliders, FrictionStopsASlideWhereCoulombSays) {
  const std::string slide =
      one_particle("velocity = [5, 0, 0]\n[[force]]\ntype = 'gravity'\n[[collider]]\ntype = 'plane'\nfriction = 0.5");
  for (const double rate : {30.0, 240.0}) {
    EXPECT_THAT(only_particle(run(stepped_at(rate, slide), 0.5)).velocity, IsNear({5 - kGravity / 4, 0, 0}, 1e-3));
    const ParticleState stopped = only_particle(run(stepped_at(rate, slide), 3));
    EXPECT_THAT(stopped.position, IsNear({25 / kGravity, 0, 0}, 2e-3));
    EXPECT_THAT(stopped.velocity, IsNear({0, 0, 0}, 1e-6));
  }
}

TEST_P(Colliders, FrictionHoldsOnAGentleSlopeAndNotOnASteepOne) {
  const std::string slope =
      one_particle("[[force]]\ntype = 'gravity'\n[[collider]]\ntype = 'plane'\nnormal = [3, 4, 0]\n");
  EXPECT_THAT(only_particle(run(slope + "friction = 0.8", 10)).position, IsNear({0, 0, 0}, 1e-3));
  EXPECT_NEAR(glm::length(only_particle(run(slope + "friction = 0.5", 2)).position), 2 * kGravity * (0.6 - 0.4), 1e-2);
}

TEST_P(Colliders, FrictionInABounceTakesItsShareOfTheImpulse) {
  const ParticleState state = only_particle(
      run(one_particle("position = [0, 1.03, 0]\nvelocity = [10, -4, 0]\n[[collider]]\ntype = 'plane'\nfriction = 0.5"),
          1));
  EXPECT_THAT(state.velocity, IsNear({7, 2, 0}, 1e-4));
  EXPECT_THAT(state.position, IsNear({2.575 + 7 * 0.7425, 2 * 0.7425, 0}, 1e-4));
}

TEST_P(Colliders, ThatMoveStrikeAParticleAtRest) {
  // Each leading face starts 5.2 m away, and covers 3.3 m in a step.
  for (const auto& [keys, x] : {std::pair{"type = 'plane'\nnormal = [1, 0, 0]", -5.2},
                                {"type = 'sphere'", -6.2},
                                {"type = 'box'\nsize = [0.02, 1, 1]", -5.21},
                                {"type = 'capsule'", -5.7}}) {
    const Scene scene =
        stepped_at(30, one_particle(fmt::format("[[collider]]\n{}\nposition.keys = [[0, [{}, 0, 0]], [1, [{}, 0, 0]]]",
                                                keys, x, x + 100)));
    EXPECT_EQ(only_particle(run(scene, 0.05)).position, vec3(0)) << keys;
    for (const double time : {0.06, 0.5}) {
      const ParticleState state = only_particle(run(scene, time));
      EXPECT_THAT(state.velocity, IsNear({150, 0, 0}, 1e-2)) << keys;
      EXPECT_THAT(state.position, IsNear({150 * (time - 0.052), 0, 0}, 1e-2)) << keys;
    }
  }
}

TEST_P(Colliders, ThatTurnHandOnTheSpeedOfTheirSurface) {
  const Scene scene = stepped_at(600, one_particle(R"(
    position = [0, 2, 0]
    [[collider]]
    type = "box"
    size = [6, 0.01, 1]
    bounce = 1
    rotation.keys = [[0, [0, 0, 0]], [1, [0, 0, 180]]])"));
  EXPECT_THAT(only_particle(run(scene, 0.55)).velocity, IsNear({-4 * kPi, 0, 0}, 0.1));
}

TEST_P(Colliders, ThatRiseCarryWhatRestsOnThem) {
  const ParticleState state = only_particle(run(one_particle(R"(
    [[force]]
    type = "gravity"
    [[collider]]
    type = "plane"
    friction = 1
    position.keys = [[0, [0, 0, 0]], [10, [20, 10, 0]]])"),
                                                5.004));
  EXPECT_NEAR(state.position.y, 5.004, 1e-4);
  EXPECT_THAT(state.velocity, IsNear({2, 1, 0}, 1e-3));
}

TEST_P(Colliders, StopOnlyTheEmittersTheyName) {
  const States states = run(R"(
    emitter = [{ name = "a", rate = 1, velocity = [0, -4, 0] }, { name = "b", rate = 1, velocity = [0, -4, 0] }]
    collider = [{ type = "plane", position = [0, -1, 0], emitters = ["b"] }])",
                            0.5)
                            .read_particles();
  EXPECT_NEAR(states.at(0).position.y, -2, 1e-5);
  EXPECT_NEAR(states.at(1).position.y, -0.5, 1e-5);
}

}  // namespace
}  // namespace spindrift::tests

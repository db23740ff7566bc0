#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using State = const ParticleState&;

class Forces : public OnEachDevice {
 protected:
  /// What a force does to a particle at rest, over a time too short for it to move.
  static vec3 acceleration_at(const std::string& position, const std::string& force) {
    const Scene scene = stepped_at(1e5, "[[emitter]]\nrate = 1\nposition = " + position + "\n[[force]]\n" + force);
    return only_particle(run(scene, 1e-5)).velocity * 1e5F;
  }
};
ON_EACH_DEVICE(Forces);

TEST_P(Forces, GravityDragAndWindAreExactAtAnyStepRate) {
  for (const double rate : {1.0, 30.0, 60.0, 240.0}) {
    const std::string dragged = one_particle("velocity = [10, 0, 0]\n[[force]]\ntype = 'drag'\nstrength = 2\n");
    const ParticleState slowed = only_particle(run(stepped_at(rate, dragged), 1));
    EXPECT_THAT(slowed.velocity, IsNear({1.35335, 0, 0}, 1e-4));
    EXPECT_THAT(slowed.position, IsNear({4.32332, 0, 0}, 1e-4));

    constexpr double kTime = 1.2345;
    const glm::dvec3 terminal(0, -kGravity / 2, 3);
    const glm::dvec3 excess = glm::dvec3(10, 0, 0) - terminal;
    const ParticleState blown =
        only_particle(run(stepped_at(rate, dragged + "wind = [0, 0, 3]\n[[force]]\ntype = 'gravity'"), kTime));
    EXPECT_THAT(blown.velocity, IsNear(terminal + excess * std::exp(-2 * kTime), 1e-4));
    EXPECT_THAT(blown.position, IsNear(terminal * kTime + excess * (1 - std::exp(-2 * kTime)) / 2.0, 1e-4));
  }
}

TEST_P(Forces, AHugeDragNeverReversesMotion) {
  for (const char* strength : {"200", "1e4", "1e30", "1e4\nfalloff.radius = 100"}) {
    Simulation simulation =
        start(one_particle(fmt::format("velocity = [10, 0, 0]\n[[force]]\ntype = 'drag'\nstrength = {}", strength)));
    for (int step = 0; step < 70; ++step) {
      simulation.advance_to(simulation.time_after(1));
      ASSERT_GE(simulation.read_particles().at(0).velocity.x, 0) << strength;
    }
    EXPECT_EQ(simulation.read_particles().at(0).velocity.x, 0) << strength;
  }
}

TEST_P(Forces, ACircularOrbitHoldsFor100Turns) {
  Scene scene = stepped_at(200, one_particle("position = [1, 0, 0]\n[[force]]\ntype = 'attractor'"));
  scene.emitters[0].velocity = vec3(0, 0, 2 * kPi);
  std::get<Attractor>(scene.forces[0].kind).strength = static_cast<float>(4 * kPi * kPi);
  Simulation simulation(scene, options());
  for (int sample = 1; sample <= 730; ++sample) {
    simulation.advance_to(sample * 100 / 730.0);
    ASSERT_NEAR(glm::length(simulation.read_particles().at(0).position), 1, 0.001);
  }
  EXPECT_EQ(simulation.hash(), run(scene, 100).hash());
}

TEST_P(Forces, AnAttractorFollowsItsSoftenedLaw) {
  EXPECT_THAT(acceleration_at("[4, 0, 0]", "type = 'attractor'\nposition = [1, 0, 0]\nstrength = 250\nsoftening = 4"),
              IsNear({-6, 0, 0}, 1e-4));
  EXPECT_THAT(acceleration_at("[0, 2, 0]", "type = 'attractor'\nstrength = -8"), IsNear({0, 2, 0}, 1e-4));
}

TEST_P(Forces, StayFiniteAtTheirVeryCentres) {
  for (const char* type : {"'attractor'", "'vortex'\ncore = 0\npull = 1"}) {
    for (const char* x : {"0", "1e-20"}) {
      const ParticleState state =
          only_particle(run(one_particle(fmt::format("position = [{}, 0, 0]\n[[force]]\ntype = {}", x, type)), 1));
      EXPECT_TRUE(std::isfinite(glm::length(glm::dvec3(state.position) + glm::dvec3(state.velocity))));
    }
  }
}

TEST_P(Forces, AHorizonTakesEvenTheFastest) {
  const Scene scene = parse_scene(R"(
    force = [{ type = "attractor", strength = 0, horizon = 0.5 }]
    [[emitter]]
    position = [0, -7, 0]
    shape.type = "disc"
    bursts = [{ count = 2000 }]
    velocity = [0, 1000, 0])");
  States missing = run(scene, 0).read_particles();
  std::erase_if(missing, [](State state) { return std::hypot(state.position.x, state.position.z) < 0.5; });
  const States passed = run(scene, 0.5).read_particles();
  EXPECT_TRUE(std::ranges::equal(passed, missing, {}, &ParticleState::id, &ParticleState::id));
  EXPECT_NEAR(passed.size(), 1500, 80);
}

TEST_P(Forces, AVortexTurnsAnticlockwiseAndPullsIn) {
  const std::string vortex =
      "type = 'vortex'\nposition = [1, 0, 0]\naxis = [0, 0, 7]\nstrength = 10\npull = 5\ncore = 4";
  EXPECT_THAT(acceleration_at("[4, 0, 9]", vortex), IsNear({-3, 6, 0}, 1e-4));
}

TEST_P(Forces, ASpeedLimitHoldsAtEveryMoment) {
  const std::string toml = one_particle("[[force]]\ntype = 'gravity'\n[[force]]\ntype = 'speed_limit'\nspeed = 3");
  EXPECT_NEAR(only_particle(run(toml, 0.2)).velocity.y, -0.2 * kGravity, 1e-5);
  for (const double time : {0.5, 1.008, 9.0}) EXPECT_NEAR(only_particle(run(toml, time)).velocity.y, -3, 1e-5);
}

TEST_P(Forces, AFalloffEasesFromWholeToNothing) {
  const std::string lift =
      "type = 'gravity'\nacceleration = [0, 32, 0]\nfalloff = { position = [1, 0, 0], radius = 6, inner_radius = 2 }";
  for (const auto& [x, wanted] : {std::pair{1, 32}, {3, 32}, {4, 27}, {5, 16}, {7, 0}, {70, 0}}) {
    EXPECT_THAT(acceleration_at(fmt::format("[{}, 0, 0]", x), lift), IsNear({0, wanted, 0}, 1e-3)) << x;
  }
  EXPECT_THAT(acceleration_at("[11, 0, 0]", "type = 'attractor'\nposition = [10, 0, 0]\nfalloff.radius = 2"),
              IsNear({-0.5, 0, 0}, 1e-4));
}

TEST_P(Forces, FollowTheirKeys) {
  const std::string ramp = "[[force]]\ntype = 'gravity'\nacceleration.keys = [[0, [0, 0, 0]], [1, [6, 0, 0]]]\n";
  const ParticleState ramped = only_particle(run(one_particle(ramp), 4));
  EXPECT_NEAR(ramped.velocity.x, 21, 1e-3);
  EXPECT_NEAR(ramped.position.x, 37, 1e-3);
  EXPECT_NEAR(only_particle(run(one_particle(ramp + "acceleration.loop = true"), 4)).velocity.x, 12, 1e-3);

  const std::string brake = "velocity = [1, 0, 0]\n[[force]]\ntype = 'drag'\nstrength.keys = [[0, 0], [2, 2]]";
  EXPECT_NEAR(only_particle(run(one_particle(brake), 2)).velocity.x, std::exp(-2), 1e-5);
  EXPECT_THAT(acceleration_at("[0, 0, 0]", "type = 'attractor'\nposition.keys = [[0, [0, 0, 0]], [1e-5, [0, 4, 0]]]"),
              IsNear({0, 0.25, 0}, 1e-4));
}

TEST_P(Forces, ActOnlyOnTheEmittersTheyName) {
  const States states = run(R"(
    emitter = [{ name = "a", rate = 1 }, { name = "b", rate = 1 }]
    force = [{ type = "gravity", emitters = ["b"] }, { type = "gravity", acceleration = [2, 0, 0] }])",
                            0.5)
                            .read_particles();
  EXPECT_THAT(states.at(0).velocity, IsNear({1, 0, 0}, 1e-5));
  EXPECT_THAT(states.at(1).velocity, IsNear({1, -kGravity / 2, 0}, 1e-5));
}

TEST_P(Forces, NoiseHasItsStrengthInEachOctave) {
  for (const auto& [octaves, power] : {std::pair{1, 1.0}, {3, 1 + 1 / 4.0 + 1 / 16.0}}) {
    Scene scene = stepped_at(1000, R"(
      emitter = [{ bursts = [{ count = 50000 }], shape = { type = "box", size = [90, 90, 90] } }]
      force = [{ type = "noise", strength = 5, scale = 2 }])");
    std::get<Noise>(scene.forces[0].kind).octaves = octaves;
    const auto squared = [](State state) { return 1e6 * glm::dot(state.velocity, state.velocity); };
    EXPECT_NEAR(std::sqrt(mean(run(scene, 0.001).read_particles(), squared) / power), 5, 0.1);
  }
}

TEST_P(Forces, NoiseChangesAsSmoothlyOnDay100AsAtTheStart) {
  // Each particle samples the field at the same point for one step.
  Scene scene = parse_scene(R"(
    emitter = [{ rate = 60, lifetime = 0.025, position = [0.1, 0.2, 0.1] }]
    force = [{ type = "noise", strength = 60 }])");
  const auto changes_from = [&](double time) {
    Simulation simulation = run(scene, time);
    std::vector<float> changes;
    for (vec3 last = simulation.read_particles().at(0).velocity; changes.size() < 100;) {
      simulation.advance_to(simulation.time_after(1));
      const vec3 field = simulation.read_particles().at(0).velocity;
      changes.push_back(glm::distance(field, last));
      last = field;
    }
    return changes;
  };
  for (const double time : {1.0, 86400.0, 8640000.0}) {
    EXPECT_THAT(changes_from(time), testing::Each(testing::AllOf(testing::Gt(1e-3), testing::Lt(0.1)))) << time;
  }
  std::get<Noise>(scene.forces[0].kind).speed = 0;
  EXPECT_THAT(changes_from(1), testing::Each(0));
}

TEST_P(Forces, ParticlesThatRunOffToInfinityAreRemovedAndCounted) {
  const Scene scene = parse_scene(R"(
    emitter = [{ name = "wild", bursts = [{ count = 700 }], lifetime = 9 }, { bursts = [{ count = 5 }], lifetime = 9 }]
    force = [{ type = "gravity", acceleration = [3e38, 0, 0], emitters = ["wild"] }, { type = "noise" }]
    collider = [{ type = "sphere", position = [0, 9, 0] }])");
  for (const auto& [time, alive] : {std::pair{3, 5U}, {20, 0U}}) {
    Simulation simulation = run(scene, time);
    EXPECT_EQ(simulation.census().emitters[0].dropped, 700);
    EXPECT_EQ(simulation.census().emitters[1].dropped, 0);
    EXPECT_EQ(simulation.read_particles().size(), alive);
  }
}

}  // namespace
}  // namespace spindrift::tests

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

class Resting : public OnEachDevice {
 protected:
  /// A particle that starts at `from` must settle at `place`, and then stay there with no more collisions.
  static void expect_rest(const std::string& from, const std::string& colliders, glm::dvec3 place,
                          double steps_per_second = 60, int steps = 5000) {
    SCOPED_TRACE(colliders);
    Simulation simulation =
        run(stepped_at(steps_per_second, "collider = [" + colliders + "]\n" + one_particle("position = " + from + R"(
      [[emitter]]
      name = "marks"
      parent = { emitter = "emitter", on = "collision", max_events = 200 }
      lifetime = 0.01
      [[force]]
      type = "gravity")")),
            30);
    const auto collisions = simulation.census().emitters[1].born;
    for (int part = 0; part < 10; ++part) {
      simulation.advance_to(simulation.time_after(steps / 10));
      const ParticleState state = simulation.read_particles().at(0);
      ASSERT_THAT(state.position, IsNear(place, 1e-4 + 2e-6 * glm::length(place)));
      ASSERT_THAT(state.velocity, IsNear({0, 0, 0}, 0.01 + 1e-2 * std::sqrt(glm::length(place))));
    }
    EXPECT_EQ(simulation.census().emitters[1].born, collisions.value());
    EXPECT_EQ(simulation.census().total.events_past_limit, 0);
  }
};
ON_EACH_DEVICE(Resting);

TEST_P(Resting, OnAPlaneLasts100000Steps) { expect_rest("[0, 1, 0]", "{ type = 'plane' }", {0, 0, 0}, 60, 100000); }

TEST_P(Resting, OnAPerfectlyBouncyPlaneStartsNoBouncing) {
  expect_rest("[0, 3, 0]", "{ type = 'plane', position = [0, 3, 0], bounce = 1 }", {0, 3, 0});
}

TEST_P(Resting, FarFromTheOriginOrInShortStepsIsNoCollision) {
  expect_rest("[0, 1001, 0]", "{ type = 'plane', position = [0, 1000, 0] }", {0, 1000, 0});
  expect_rest("[0, 11, 0]", "{ type = 'plane', position = [0, 10, 0] }", {0, 10, 0}, 1000);
}

TEST_P(Resting, OnTopOfEachSolid) {
  expect_rest("[0, 2, 0]", "{ type = 'sphere' }", {0, 1, 0});
  expect_rest("[0, 2, 0]", "{ type = 'capsule' }", {0, 1, 0});
  expect_rest("[0.2, 2, 0.1]", "{ type = 'box' }", {0.2, 0.5, 0.1});
}

TEST_P(Resting, InAGrooveOfAnyAngle) {
  for (const double slope : {0.2, 0.3, 0.6, 1.0, 3.0, 8.0}) {
    expect_rest(
        "[0.02, 1, 0]",
        fmt::format("{{ type = 'plane', normal = [{0}, 1, 0] }}, {{ type = 'plane', normal = [-{0}, 1, 0] }}", slope),
        {0, 0, 0});
  }
}

TEST_P(Resting, InACornerOfThreePlanes) {
  expect_rest("[0.1, 1, 0.2]",
              "{ type = 'plane', normal = [2, 1, 0] }, { type = 'plane', normal = [-1, 1, 2] }, { type = 'plane', "
              "normal = [-1, 1, -2] }",
              {0, 0, 0});
}

TEST_P(Resting, BetweenASlopeAndASphere) {
  expect_rest("[0.65, 1.5, 0]",
              "{ type = 'sphere', friction = 0.1 }, { type = 'plane', position = [0.6, 0.8, 0], normal = [-3, 4, 0] }",
              {0.6, 0.8, 0});
}

TEST_P(Resting, InTheCornerOfAContainer) {
  // Turned so that a corner is lowest.
  expect_rest("[0.1, 0, 0.05]", "{ type = 'box', inside = true, rotation = [45, 0, 35.26439] }",
              {0, -std::sqrt(0.75), 0});
}

TEST_P(Resting, IsWhereAParticleBornInsideEndsUp) {
  expect_rest("[0, -5, 0]", "{ type = 'plane' }", {0, 0, 0});
  expect_rest("[0, 0.3, 0]", "{ type = 'sphere' }", {0, 1, 0});
  expect_rest("[0.1, 0.3, 0]", "{ type = 'box' }", {0.1, 0.5, 0});
  expect_rest("[9, -9, 9]", "{ type = 'box', inside = true }", {0.5, -0.5, 0.5});
}

TEST_P(Resting, BeingLiftedOutOfAColliderGivesNoSpeed) {
  for (const char* type : {"plane", "sphere", "box", "capsule"}) {
    const ParticleState state =
        only_particle(run(one_particle(fmt::format("[[collider]]\ntype = '{}'\nposition = [0, 0.2, 0]", type)), 1));
    EXPECT_EQ(state.velocity, vec3(0)) << type;
    EXPECT_GE(glm::length(state.position), 0.2F) << type;
  }
}

}  // namespace
}  // namespace spindrift::tests

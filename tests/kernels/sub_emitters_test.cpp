#include <set>

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using State = const ParticleState&;

/// A drop from 20 m, on which alone gravity and the floor act. `floor` and `child` add keys.
std::string drop(const std::string& floor, const std::string& child) {
  return R"(
    force = [{ type = "gravity", emitters = ["drop"] }]
    [[collider]]
    type = "plane"
    emitters = ["drop"]
    )" + floor +
         R"(
    [[emitter]]
    name = "drop"
    position = [0, 20, 0]
    velocity = [1, 0, 0]
    bursts = [{ count = 1 }]
    lifetime = 5.5
    [[emitter]]
    lifetime = 100
    parent.emitter = "drop"
    )" + child;
}

constexpr double kFallTime = 2.01927511;  // the root of 2 * 20 m / kGravity

class SubEmitters : public OnEachDevice {
 protected:
  static States children(const Scene& scene, double time) { return of_emitter(1, run(scene, time).read_particles()); }
};
ON_EACH_DEVICE(SubEmitters);

TEST_P(SubEmitters, AreBornAtTheTimeAndPlaceOfAnImpact) {
  for (const double rate : {24.0, 30.0, 60.0, 144.0}) {
    for (const auto& [floor, trigger] :
         {std::pair{"", "collision"}, {"kill = true", "collision"}, {"kill = true", "death"}}) {
      SCOPED_TRACE(fmt::format("{} steps a second, {}, {}", rate, floor, trigger));
      const Scene scene = stepped_at(rate, drop(floor, fmt::format("parent.on = '{}'\nparent.count = 3", trigger)));
      EXPECT_THAT(children(scene, 2.019), testing::IsEmpty());
      for (const double time : {2.0195, 3.0}) {
        const States states = children(scene, time);
        ASSERT_EQ(states.size(), 3U);
        EXPECT_NEAR(time - states[2].age, kFallTime, 1e-5);
        EXPECT_THAT(states[2].position, IsNear({kFallTime, 0, 0}, 1e-4));
      }
    }
  }
}

TEST_P(SubEmitters, LoseNoEventAtAnyStepRate) {
  for (const double rate : {24.0, 30.0, 60.0, 144.0}) {
    Simulation simulation = run(stepped_at(rate, R"(
      force = [{ type = "gravity" }]
      collider = [{ type = "plane", kill = true, emitters = ["rain"] }]
      emitter = [{ name = "rain", rate = 2000, stop = 0.5, lifetime = 5, position = [0, 5, 0], shape.type = "sphere" },
                 { parent = { emitter = "rain", on = "collision", count = 3 }, lifetime = 5, radial_speed = 1 }])"),
                                3);
    const Census census = simulation.census();
    EXPECT_EQ(census.emitters[0].alive, 0);
    EXPECT_EQ(census.emitters[1].alive, 3000);
    EXPECT_EQ(census.emitters[1].born, 3000);
  }
}

TEST_P(SubEmitters, OnDeathStartWhereAndWhenTheParentEnded) {
  const Scene scene = stepped_at(10, R"(
    emitter = [{ name = "rocket", rate = 1000, stop = 1, lifetime = [1.1, 2], velocity = [[-1, 4, -1], [1, 9, 1]] },
               { parent.emitter = "rocket", lifetime = 9, inherit_velocity = 0.5, position = [0, 0, 7] }])");
  const States rockets = of_emitter(0, run(scene, 1).read_particles());
  for (const double time : {1.83, 4.0}) {
    const States states = children(scene, time);
    const auto death = [](State rocket) { return static_cast<double>(rocket.id) / 1000 + rocket.lifetime; };
    EXPECT_EQ(std::ssize(states), std::ranges::count_if(rockets, [&](State rocket) { return death(rocket) <= time; }));
    for (State state : states) {
      State rocket = rockets.at(state.id);
      ASSERT_NEAR(time - state.age, death(rocket), 1e-5);
      ASSERT_THAT(state.position, IsNear(rocket.velocity * (rocket.lifetime + state.age / 2) + vec3(0, 0, 7), 1e-4));
    }
  }
}

TEST_P(SubEmitters, TakeCollisionsUpToTheLimitAndCountTheRest) {
  // Bounces fall at 1, 2, 2.5 and 2.75 times the first fall, and the drop dies just before the fourth.
  const Scene scene = parse_scene(drop("", "parent.on = 'collision'\nparent.max_events = 2"));
  const States states = children(scene, 6);
  ASSERT_EQ(states.size(), 2U);
  EXPECT_THAT(states[1].position, IsNear({2 * kFallTime, 0, 0}, 1e-3));
  EXPECT_EQ(run(scene, 6).census().emitters[0].events_past_limit, 1);
}

TEST_P(SubEmitters, InheritTheReboundOrElseTheVelocityOfAFatalImpact) {
  const std::string child = "parent.on = 'collision'\ninherit_velocity = 1";
  const double speed = kGravity * kFallTime;
  EXPECT_THAT(children(parse_scene(drop("", child)), 3).at(0).velocity, IsNear({1, speed / 2, 0}, 1e-3));
  EXPECT_THAT(children(parse_scene(drop("kill = true", child)), 3).at(0).velocity, IsNear({1, -speed, 0}, 1e-3));
}

TEST_P(SubEmitters, LayATrailAlongThePathThroughABounce) {
  for (const double rate : {10.0, 60.0}) {
    const States states = children(stepped_at(rate, drop("", "parent.on = 'trail'\nparent.rate = 250")), 3.051);
    ASSERT_EQ(states.size(), 763U);
    for (State state : states) {
      const double time = static_cast<double>(state.id) / 250;
      const double since = time - kFallTime;
      const double height = since < 0 ? 20 - kGravity * time * time / 2 : kGravity * (kFallTime - since) * since / 2;
      ASSERT_NEAR(3.051 - state.age, time, 1e-5);
      ASSERT_THAT(state.position, IsNear({time, height, 0}, 1e-3)) << time;
    }
  }
}

TEST_P(SubEmitters, EndATrailWithItsParentOrItsLimit) {
  const std::string trail = "parent.on = 'trail'\nparent.rate = 250\n";
  EXPECT_EQ(children(stepped_at(10, drop("", trail)), 9).size(), 1375U);
  EXPECT_EQ(children(stepped_at(10, drop("kill = true", trail)), 9).size(), 505U);
  EXPECT_EQ(children(stepped_at(10, drop("", trail + "parent.max_events = 40")), 9).size(), 40U);
}

TEST_P(SubEmitters, TakeAHorizonAsADeathAndNotAsACollision) {
  const Scene scene = parse_scene(R"(
    force = [{ type = "attractor", strength = 0, horizon = 1, emitters = ["in"] }]
    emitter = [{ name = "in", bursts = [{ count = 1 }], position = [5, 0, 0], velocity = [-7, 0, 0] },
               { name = "last", parent = { emitter = "in", on = "death" } },
               { name = "hit", parent = { emitter = "in", on = "collision" } }])");
  const ParticleState state = only_particle(run(scene, 0.9));
  EXPECT_EQ(state.emitter, 1);
  EXPECT_THAT(state.position, IsNear({1, 0, 0}, 1e-5));
}

TEST_P(SubEmitters, ChainInsideOneStepWhateverTheirOrderInTheScene) {
  const Scene scene = stepped_at(1, R"(
    emitter = [{ name = "c", parent = { emitter = "b", count = 5 }, lifetime = 9, velocity = [0, 0, 1] },
               { name = "a", bursts = [{ time = 0.1, count = 2 }], lifetime = 0.2, velocity = [1, 0, 0] },
               { name = "b", parent = { emitter = "a", count = 3 }, lifetime = 0.3, velocity = [0, 1, 0] }])");
  for (const double time : {0.7, 1.0, 2.5}) {
    Simulation simulation = run(scene, time);
    EXPECT_EQ(simulation.census().total.born, 38);
    std::set<uint64_t> ids;
    for (State state : simulation.read_particles()) {
      ids.insert(state.id);
      EXPECT_THAT(state.position, IsNear({0.2, 0.3, time - 0.6}, 1e-5));
    }
    EXPECT_EQ(ids.size(), 30U);
  }
}

TEST_P(SubEmitters, StayExactForManyLapsOfTheirRings) {
  for (const int count : {1, 3, 700}) {
    Scene scene = stepped_at(20, R"(
      emitter = [{ name = "a", rate = 80, start = 0.001, lifetime = 0.1 },
                 { name = "b", parent = { emitter = "a", on = "trail", rate = 20 }, lifetime = 0.1 },
                 { name = "c", parent.emitter = "b", lifetime = 0.1 }])");
    scene.emitters[2].parent->count = count;
    Simulation simulation = run(scene, 1);
    for (int step = 21; step <= sized(1000, 120); ++step) {
      simulation.advance_to(step / 20.0);
      const Census::Count last = simulation.census().emitters[2];
      ASSERT_EQ(last.alive, 16 * count) << step;
      ASSERT_EQ(last.born, (8 * step - 20) * count) << step;
    }
  }
}

TEST(SubEmitterRings, OfAFewParentsNeedLittleMoreRoomThanTheyFill) {
  const Footprint footprint = footprint_of(parse_scene(R"(
    emitter = [{ name = "rocket", rate = 1 }, { name = "star", parent = { emitter = "rocket", count = 500 } },
               { parent = { emitter = "star", on = "trail", rate = 100 } }])"));
  EXPECT_LT(footprint.slots[2], 8 * 500 * 100);
}

}  // namespace
}  // namespace spindrift::tests

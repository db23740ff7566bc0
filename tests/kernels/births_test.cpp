#include "tests/measures.h"

namespace spindrift::tests {
namespace {

class Births : public OnEachDevice {
 protected:
  /// Every birth by `now` must be there once, in order, with the age that `time_of(id)` gives.
  static void expect_births(const std::string& keys, double now, size_t count, auto time_of) {
    for (const double steps_per_second : {10.0, 60.0, 144.0}) {
      SCOPED_TRACE(steps_per_second);
      const States states =
          run(stepped_at(steps_per_second, "[[emitter]]\nlifetime = 100\n" + keys), now).read_particles();
      ASSERT_EQ(states.size(), count);
      for (size_t id = 0; id < count; ++id) {
        ASSERT_EQ(states[id].id, id);
        ASSERT_NEAR(now - states[id].age, time_of(static_cast<double>(id)), 1e-5) << "id " << id;
      }
    }
  }

  static void expect_spacing(const States& states, double spacing, double tolerance) {
    for (size_t index = 1; index < states.size(); ++index) {
      ASSERT_NEAR(glm::distance(states[index].position, states[index - 1].position), spacing, tolerance) << index;
    }
  }
};
ON_EACH_DEVICE(Births);

TEST_P(Births, FallAlongTheEmittersPathInsideAStep) {
  const Scene scene =
      stepped_at(10, "emitter = [{ rate = 1000, lifetime = 9, position.keys = [[0, [0, 0, 0]], [1, [100, 0, 0]]] }]");
  const States states = run(scene, 1).read_particles();
  EXPECT_EQ(states.size(), 1001U);
  expect_spacing(states, 0.1, 1e-4);
}

TEST_P(Births, MakeAnEvenStreamAtAnyAgeOfTheClock) {
  const Scene scene = stepped_at(30, "emitter = [{ rate = 4000, lifetime = 0.1, velocity = [15, 0, 0] }]");
  for (const double time : {1.0, 1.01, 86400.0, 8640000.0, 8640000.01}) {
    SCOPED_TRACE(time);
    Simulation simulation = run(scene, time);
    const States states = simulation.read_particles();
    ASSERT_NEAR(states.size(), 400, 1);
    EXPECT_NEAR(states.back().id, 4000 * time, 1);
    EXPECT_EQ(simulation.census().total.born, states.back().id + 1);
    expect_spacing(states, 0.00375, 2e-6);
  }
}

TEST_P(Births, PastTwoToThe32HaveRandomValuesOfTheirOwn) {
  const Scene scene = parse_scene("emitter = [{ rate = 65536, lifetime = 0.25, shape.type = 'box' }]");
  const States early = run(scene, 1).read_particles();
  const States late = run(scene, 65537).read_particles();
  ASSERT_EQ(early.size(), late.size());
  ASSERT_EQ(late[0].id, early[0].id + (uint64_t{1} << 32));
  const auto product = [&](const ParticleState& state) {
    return 12 * state.position.x * late[state.id - early[0].id].position.x;
  };
  EXPECT_NEAR(mean(early, product), 0, 0.03);
}

TEST_P(Births, OfABurstAtTimeZeroAreThereAtTimeZero) {
  expect_births("bursts = [{ count = 7 }]", 0, 7, [](double) { return 0; });
}

TEST_P(Births, OnAStepsEdgeHappenOnce) {
  const std::string burst = "bursts = [{ time = 0.5, count = 7 }]";
  expect_births(burst, 0.4999, 0, [](double) { return 0; });
  for (const double now : {0.5, 0.5001, 0.6, 2.0}) expect_births(burst, now, 7, [](double) { return 0.5; });
}

TEST_P(Births, OfTenBurstsInsideOneStepKeepTheirOwnTimes) {
  std::string bursts;
  for (int burst = 9; burst >= 0; --burst) bursts += fmt::format("{{ time = {}, count = 3 }},", 0.5 + burst / 2000.0);
  expect_births("bursts = [" + bursts + "]", 1, 30, [](double id) { return 0.5 + std::floor(id / 3) / 2000; });
}

TEST_P(Births, AtALowRateAreNotLost) {
  expect_births("rate = 0.1", 45, 5, [](double id) { return 10 * id; });
}

TEST_P(Births, WithALifeShorterThanAStepAreCountedAndShown) {
  const Scene scene = stepped_at(10, "emitter = [{ rate = 20, start = 0.01, lifetime = 0.02 }]");
  EXPECT_EQ(run(scene, 1).census().total.born, 20);
  EXPECT_EQ(run(scene, 1).census().total.alive, 0);
  EXPECT_NEAR(only_particle(run(scene, 1.07)).age, 0.01, 1e-6);
}

TEST_P(Births, Repeat) {
  const auto time_of = [](double id) { return 0.1 + 0.37 * std::floor(id / 300); };
  expect_births("bursts = [{ time = 0.1, count = 300, every = 0.37, repeat = 4 }]", 5, 1200, time_of);
  expect_births("bursts = [{ time = 0.1, count = 300, every = 0.37 }]", 5, 4200, time_of);
}

TEST_P(Births, RunFromStartUntilStop) {
  expect_births("rate = 100\nstart = 0.255\nstop = 1.255", 3, 100, [](double id) { return 0.255 + id / 100; });
}

TEST_P(Births, OfARateAndOfBurstsMergeInOrderOfTime) {
  std::vector<double> times;
  for (int birth = 0; birth <= 1400; ++birth) times.push_back(birth / 700.0);
  for (int round = 0; round < 7; ++round) times.insert(times.end(), 90, 0.05 + 0.3 * round);
  std::ranges::sort(times);
  expect_births("rate = 700\nbursts = [{ time = 0.05, count = 90, every = 0.3 }]", 2, times.size(),
                [&](double id) { return times[static_cast<size_t>(id)]; });
}

TEST_P(Births, FollowTheIntegralOfAnAnimatedRate) {
  expect_births("rate.keys = [[1, 0], [2, 1000], [3, 0]]", 4, 1000,
                [](double id) { return id < 500 ? 1 + std::sqrt(id / 500) : 3 - std::sqrt(2 - id / 500); });
}

TEST_P(Births, FollowALoopingRate) {
  const auto time_of = [](double id) { return std::floor(id / 100.5) + std::sqrt(std::fmod(id, 100.5) / 100.5); };
  const std::string rate = "rate = { keys = [[0, 0], [1, 201]], loop = true }\n";
  expect_births(rate, 5.5, 528, time_of);
  expect_births(rate + "stop = 3", 5.5, 302, time_of);
}

TEST_P(Births, OfALoopThatStartsLateKeepTheScenesPhase) {
  expect_births("rate = { keys = [[0, 100], [0.5, 100], [0.5, 0], [1, 0]], loop = true }\nstart = 2.255", 4.7, 125,
                [](double id) { return 2.255 + id / 100 + std::floor((id + 25.5) / 50) / 2; });
}

TEST_P(Births, ComeEarlierByThePrewarm) {
  expect_births("rate = 100\nprewarm = 2.505", 0, 251, [](double id) { return id / 100 - 2.505; });
  const ParticleState fallen = only_particle(run(one_particle("prewarm = 2\n[[force]]\ntype = 'gravity'"), 0));
  EXPECT_THAT(fallen.position, IsNear({0, -2 * kGravity, 0}, 1e-4));
}

TEST_P(Births, AreCountedRightlyAtTheEdgesOfWarpsAndChunks) {
  constexpr std::array kCounts{0, 1, 31, 32, 33, 511, 512, 513, 1023, 1024, 1025};
  std::string toml;
  for (int index = 0; index < 200; ++index) {
    toml += fmt::format("[[emitter]]\nname = 'e{}'\nbursts = [{{ count = {} }}]\n", index, kCounts[index % 11]);
  }
  Simulation simulation = run(toml, 59 / 60.0);
  const Census before = simulation.census();
  simulation.advance_to(1);
  const Census after = simulation.census();
  for (int index = 0; index < 200; ++index) {
    EXPECT_EQ(before.emitters[index].alive, kCounts[index % 11]);
    EXPECT_EQ(after.emitters[index].born, kCounts[index % 11]);
  }
  EXPECT_EQ(after.total.alive, 0);
  EXPECT_THAT(simulation.read_particles(), testing::IsEmpty());
}

TEST_P(Births, NeedNoEmitter) {
  EXPECT_EQ(run("force = [{ type = 'gravity' }]", 5).census().total.born, 0);
  EXPECT_EQ(run("[[emitter]]", 5).census().total.born, 0);
}

TEST_P(Births, DependOnTheEmittersNameAndNotOnItsNeighbours) {
  const auto named = [](const std::string& name) {
    return "[[emitter]]\nname = '" + name + "'\nbursts = [{ count = 40000 }]\nshape.type = 'box'\n";
  };
  const States pair = run(named("a") + named("b"), 0.1).read_particles();
  const States shuffled = run(named("c") + named("b") + named("a"), 0.1).read_particles();
  EXPECT_TRUE(same_particles(of_emitter(0, pair), of_emitter(2, shuffled)));
  EXPECT_TRUE(same_particles(of_emitter(1, pair), of_emitter(1, shuffled)));
  const auto product = [&](const ParticleState& a) { return 12 * a.position.x * pair[40000 + a.id].position.x; };
  EXPECT_NEAR(mean(of_emitter(0, pair), product), 0, 0.02);
}

}  // namespace
}  // namespace spindrift::tests

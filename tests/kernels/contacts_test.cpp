#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class Contacts : public OnEachDevice {};
ON_EACH_DEVICE(Contacts);

/// Births, deaths, forces, a moving collider, substeps, and grains as both parents and children.
constexpr std::string_view kPour = R"(
  force = [{ type = "gravity" }, { type = "noise", strength = 2, speed = 1 }]
  [[emitter]]
  name = "sand"
  position = [0, 0.5, 0]
  shape = { type = "sphere", radius = 0.2 }
  rate = 700
  bursts = [{ time = 0.105, count = 40 }]
  lifetime = [0.3, 0.7]
  contacts = { radius = 0.03, stiffness = 4000, cohesion = 10 }
  [[emitter]]
  name = "dust"
  parent = { emitter = "sand", on = "collision", count = 2 }
  shape = { type = "sphere", radius = 0.05 }
  lifetime = 0.3
  contacts = { radius = 0.02, stiffness = 1000 }
  [[emitter]]
  name = "ghost"
  parent = { emitter = "sand", on = "death" }
  [[collider]]
  type = "box"
  inside = true
  size = [0.8, 2, 0.8]
  position = { keys = [[0, [0, 1, 0]], [2, [0.2, 1, 0]]] })";

std::string cloud_of(int count, double side, double radius, const std::string& more = "") {
  return fmt::format(R"(
    simulation.steps_per_second = 1000
    [[emitter]]
    shape = {{ type = "box", size = [{0}, {0}, {0}] }}
    bursts = [{{ count = {1} }}]
    lifetime = inf
    velocity = [[-1, -1, -1], [1, 1, 1]]
    contacts = {{ radius = {2}, stiffness = 3000, damping = 2, shear = 3, cohesion = 20 }}
    {3})",
                     side, count, radius, more);
}

/// The change of each velocity in one step, from every pair, in doubles.
std::vector<glm::dvec3> kicks_by_brute_force(const States& states, const Scene& scene) {
  const spindrift::Contacts& law = *scene.emitters[0].contacts;
  std::vector<glm::dvec3> kicks(states.size());
  for (size_t one = 0; one < states.size(); ++one) {
    for (size_t other = 0; other < one; ++other) {
      if (std::abs(states[other].position.x - states[one].position.x) > 2.1 * law.radius) continue;
      const glm::dvec3 offset = glm::dvec3(states[other].position) - glm::dvec3(states[one].position);
      const double overlap = 2 * law.radius - glm::length(offset);
      if (overlap <= 0) continue;
      const glm::dvec3 n = glm::normalize(offset);
      const glm::dvec3 w = glm::dvec3(states[other].velocity) - glm::dvec3(states[one].velocity);
      const glm::dvec3 a =
          (law.cohesion - law.stiffness * overlap) * n + law.damping * w + law.shear * (w - dot(w, n) * n);
      kicks[one] += a / scene.simulation.steps_per_second;
      kicks[other] -= a / scene.simulation.steps_per_second;
    }
  }
  return kicks;
}

glm::dvec3 momentum_of(const States& states) {
  glm::dvec3 sum(0);
  for (const ParticleState& state : states) sum += glm::dvec3(state.velocity);
  return sum;
}

double top_speed(const States& states) {
  return worst(states, [](const ParticleState& state) { return glm::length(state.velocity); });
}

TEST_P(Contacts, PushAsBruteForceDoes) {
  // The least push of a pair that touches is its cohesion, 0.02 m/s, so one missed neighbour would show.
  for (const std::string& toml : {cloud_of(1000, 4, 0.3), cloud_of(1000, 4, 0.3, "position = [30000, -70000, 500]"),
                                  cloud_of(400, 0.5, 0.5),     // all in a few cells
                                  cloud_of(1500, 40, 0.6)}) {  // several laps of the table
    const Scene scene = parse_scene(toml);
    Simulation simulation(scene, options());
    const States before = simulation.read_particles();
    const std::vector<glm::dvec3> kicks = kicks_by_brute_force(before, scene);
    ASSERT_GT(std::ranges::count_if(kicks, [](glm::dvec3 kick) { return kick != glm::dvec3(0); }), 100);
    simulation.advance_to(0.001);
    const States after = simulation.read_particles();
    for (size_t index = 0; index < before.size(); ++index) {
      ASSERT_THAT(after[index].velocity, IsNear(glm::dvec3(before[index].velocity) + kicks[index], 0.006)) << toml;
      const glm::dvec3 moved = glm::dvec3(before[index].position) + glm::dvec3(after[index].velocity) * 0.001;
      ASSERT_THAT(after[index].position, IsNear(moved, 2e-7 * (1 + glm::length(moved))));
    }
  }
}

TEST_P(Contacts, ConserveMomentumWithNoWalls) {
  Simulation simulation = start(cloud_of(1000, 4, 0.3));
  const glm::dvec3 before = momentum_of(simulation.read_particles());
  simulation.advance_to(0.3);
  const States after = simulation.read_particles();
  EXPECT_GT(top_speed(after), 10);
  EXPECT_THAT(momentum_of(after), IsNear(before, 0.002));
}

TEST_P(Contacts, PartGrainsThatAreAtOnePoint) {
  for (const int count : {2, 2000}) {
    const std::string toml =
        fmt::format("emitter = [{{ bursts = [{{ count = {} }}], lifetime = 9, contacts = {{}} }}]", count);
    const States states = run(toml, 0.3).read_particles();
    ASSERT_EQ(states.size(), count);
    EXPECT_GT(glm::distance(states[0].position, states[1].position), 0.1);
    // All the energy of the springs, were it shared evenly and none lost.
    EXPECT_LT(top_speed(states), 2 * 0.1 * std::sqrt(10000.0 * count / 2));
  }
}

TEST_P(Contacts, WithCohesionHoldGrainsTogether) {
  const auto gap_with = [](double cohesion) {
    const States states = run(fmt::format(R"([[emitter]]
      shape = {{ type = "grid", counts = [2, 1, 1], spacing = 0.099 }}
      bursts = [{{ count = 2 }}]
      lifetime = inf
      radial_speed = 0.05
      contacts = {{ cohesion = {} }})",
                                          cohesion),
                              2)
                              .read_particles();
    return states[1].position.x - states[0].position.x;
  };
  EXPECT_GT(gap_with(0), 0.2);
  EXPECT_NEAR(gap_with(50), 0.1 - 50 / 10000.0, 1e-5);
}

TEST_P(Contacts, TooStiffForTheStepAreSubdividedAndComeToRest) {
  for (const char* law :
       {sized("stiffness = 1e6, damping = 100, shear = 100", "stiffness = 3e4, damping = 50, shear = 50"),
        sized("stiffness = 1e4, damping = 3000", "stiffness = 1e4, damping = 150")}) {
    const States pile = run(fmt::format(R"(
      force = [{{ type = "gravity" }}]
      collider = [{{ type = "box", inside = true, size = [0.5, 2, 0.5], position = [0, 1, 0] }}]
      [[emitter]]
      position = [0, 0.45, 0]
      shape = {{ type = "grid", counts = [4, 7, 4], spacing = 0.11, jitter = 0.004 }}
      bursts = [{{ count = 112 }}]
      lifetime = inf
      contacts = {{ {} }})",
                                        law),
                            2)
                            .read_particles();
    ASSERT_EQ(pile.size(), 112U);
    EXPECT_LT(top_speed(pile), 0.3) << law;
    EXPECT_GT(mean(pile, [](const ParticleState& state) { return state.position.y; }), 0.18) << law;
  }
}

TEST_P(Contacts, WithNoDampingDoNotHeatUp) {
  Simulation gas = start(R"(
    collider = [{ type = "box", inside = true, size = [0.8, 0.8, 0.8], bounce = 1 }]
    [[emitter]]
    shape = { type = "grid", counts = [5, 5, 5], spacing = 0.14 }
    bursts = [{ count = 125 }]
    lifetime = inf
    velocity = [[-2, -2, -2], [2, 2, 2]]
    contacts = { stiffness = 1e5, damping = 0, shear = 0 })");
  const auto energy = [&] {
    return mean(gas.read_particles(), [](const ParticleState& state) { return dot(state.velocity, state.velocity); });
  };
  const double before = energy();
  gas.advance_to(4);
  EXPECT_THAT(energy() / before, testing::AllOf(testing::Gt(0.6), testing::Lt(1.05)));
}

TEST_P(Contacts, KeepAGrainOneRadiusFromEachKindOfCollider) {
  for (const char* collider :
       {R"(type = "plane")", R"(type = "sphere", position = [0, -1, 0])", R"(type = "box", position = [0, -0.5, 0])",
        R"(type = "box", inside = true, size = [4, 4, 4], position = [0, 2, 0])",
        R"(type = "capsule", position = [0, -1, 0])", R"(type = "mesh", primitive = "plane")"}) {
    const std::string toml = fmt::format("force = [{{ type = \"gravity\" }}]\ncollider = [{{ {} }}]\n", collider) +
                             one_particle("position = [0, 0.5, 0]\ncontacts = { radius = 0.2 }");
    const ParticleState grain = only_particle(run(toml, 1.5));
    EXPECT_THAT(grain.position, IsNear({0, 0.2, 0}, 2e-3)) << collider;
    EXPECT_THAT(grain.velocity, IsNear({0, 0, 0}, 0.01)) << collider;
  }
}

TEST_P(Contacts, LeaveBirthsAndDeathsAtTheirTimes) {
  const std::string stream = "[[emitter]]\nrate = 400\nlifetime = [0.1, 0.9]\nvelocity = [15, 0, 0]\n";
  for (const double time : {0.05, 1.0, 3.508}) {
    const States grains = run(stream + "contacts = { radius = 0.001 }", time).read_particles();
    const States points = run(stream, time).read_particles();
    ASSERT_EQ(grains.size(), points.size());
    for (size_t index = 0; index < grains.size(); ++index) {
      ASSERT_EQ(grains[index].id, points[index].id);
      ASSERT_EQ(grains[index].age, points[index].age);
      ASSERT_THAT(grains[index].position, IsNear(points[index].position, 2e-4));
    }
  }
}

TEST_P(Contacts, GiveOneEventForEachDeath) {
  const Census census = run(kPour, 1.2).census();
  EXPECT_EQ(census.emitters[2].born, *census.emitters[0].born - census.emitters[0].alive);
  EXPECT_GT(census.emitters[1].alive, 100);
}

TEST_P(Contacts, OfHundredsOfNeighboursHaveTheSameBitsAtTheNarrowestWidth) {
  const Scene scene = parse_scene(R"([[emitter]]
    shape = { type = "box", size = [0.8, 0.8, 0.8] }
    bursts = [{ count = 5000 }]
    contacts = { radius = 0.05 })");
  Simulation narrow(scene, {.device = DeviceKind::cpu, .vector_bits = 128});
  narrow.advance_to(0.02);
  EXPECT_EQ(narrow.hash(), run(scene, 0.02).hash());
}

TEST_P(Contacts, HaveTheSameBitsWhateverTheThreadsTheVectorsAndTheWayThere) {
  Simulation jumped = run(kPour, 0.91);
  EXPECT_TRUE(jumped.has_history());
  for (const auto& [threads, bits] : {std::pair(1, 128), std::pair(3, 0)}) {
    Simulation walked(parse_scene(kPour), {.device = DeviceKind::cpu, .threads = threads, .vector_bits = bits});
    walked.advance_to(0.2);
    for (double time = 0.013; time < 0.9; time += 0.029) walked.advance_to(time);
    walked.advance_to(0.91);
    EXPECT_EQ(walked.hash(), jumped.hash());
    EXPECT_TRUE(same_particles(walked.read_particles(), jumped.read_particles()));
  }
  // Enough for several threads to share each launch.
  const auto hash_on = [](const Options& options) {
    Simulation simulation(parse_scene(cloud_of(40000, 12, 0.3)), options);
    simulation.advance_to(0.005);
    return simulation.hash();
  };
  EXPECT_EQ(hash_on({.device = GetParam(), .threads = 4}), hash_on({.device = DeviceKind::cpu, .threads = 1}));
}

TEST_P(Contacts, ResumeFromACheckpointExactly) {
  Scratch files;
  Simulation unbroken = run(kPour, 0.61);
  unbroken.save_state(files / "state");
  const uint64_t saved_hash = unbroken.hash();
  unbroken.advance_to(1.3);
  Simulation resumed = run(kPour, 0.2);
  resumed.load_state(files / "state");
  EXPECT_EQ(resumed.hash(), saved_hash);
  resumed.advance_to(1.3);
  EXPECT_EQ(resumed.hash(), unbroken.hash());
  EXPECT_EQ(resumed.census().total.born, unbroken.census().total.born.value());
}

TEST_P(Contacts, CountGrainsThatRunOffToInfinity) {
  const Census census =
      run("emitter = [{ bursts = [{ count = 5 }], lifetime = inf, velocity = [3e38, 0, 0], contacts = {} }]", 2)
          .census();
  EXPECT_EQ(census.total.alive, 0);
  EXPECT_EQ(census.total.dropped, 5);
}

TEST_P(Contacts, PastALimitAreRefused) {
  const auto error_of = [](const std::string& keys) { return input_error_of([&] { start(one_particle(keys)); }); };
  EXPECT_THAT(error_of("contacts.stiffness = 1e14"), HasSubstr("substeps in each step, and the limit is 4096"));
  EXPECT_THAT(error_of("contacts.cohesion = 1e4"), HasSubstr("contacts.cohesion: would crush"));
  EXPECT_THAT(error_of("contacts.radius = 0"), HasSubstr("contacts.radius"));
}

TEST_P(Contacts, AStreamOfGrainsIsShownAsItIsBorn) {
  Simulation simulation =
      start("emitter = [{ rate = 5000, lifetime = 10, shape.type = 'box', contacts.radius = 0.001 }]");
  for (const auto& [time, born] : {std::pair(0.2, 1001), {0.21, 1051}, {0.4, 2001}}) {
    simulation.advance_to(time);
    EXPECT_EQ(simulation.census().total.alive, born) << time;
    EXPECT_EQ(std::ssize(simulation.read_particles()), born) << time;
  }
}

}  // namespace
}  // namespace spindrift::tests

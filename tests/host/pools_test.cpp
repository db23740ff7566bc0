// Memory and work follow what is alive.

#include "spindrift/timing.h"
#include "tests/host/on_host.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class Pools : public OnEachDevice {
 protected:
  static Options growing() { return {.device = GetParam(), .grows = true}; }

  struct Use {
    double bytes;
    double alive;
  };

  /// At the most, over a walk to `seconds`.
  static Use use_of(const std::string& toml, double seconds) {
    const auto walk = [&](const Scene& scene) {
      HostVisible memory(GetParam());
      Options options = memory.options();
      options.grows = true;
      Simulation simulation(scene, options);
      int64_t alive = 0;
      for (int stop = 1; stop <= 8; ++stop) {
        simulation.advance_to(seconds * stop / 8);
        alive = std::max(alive, simulation.census().total.alive);
      }
      return Use{static_cast<double>(memory.most_bytes_lent), static_cast<double>(alive)};
    };
    const Use use = walk(parse_scene(toml));
    return {use.bytes - walk({}).bytes, use.alive};
  }

  static int64_t stages_on_the_way(const std::string& toml, double seconds) {
    Simulation simulation = start(toml);
    return std::ssize(time_stages(simulation, [&] { simulation.advance_to(seconds); }));
  }
};
ON_EACH_DEVICE(Pools);

constexpr const char* kTrail = R"(simulation.steps_per_second = 20
  emitter = [{{ name = "a", bursts = [{{ count = 200 }}], lifetime = {} }},
             {{ name = "b", parent = {{ emitter = "a", on = "trail", rate = 100 }}, lifetime = 1 }}])";

TEST_P(Pools, OfATrailDoNotDependOnHowLongItsParentLives) {
  const Use brief = use_of(fmt::format(kTrail, 6), 2);
  EXPECT_GT(brief.alive, 19000);
  EXPECT_LT(brief.bytes / brief.alive, 200);
  EXPECT_EQ(use_of(fmt::format(kTrail, 600), 2).bytes, brief.bytes);
  const auto slots_with = [](int lifetime) { return footprint_of(parse_scene(fmt::format(kTrail, lifetime))).slots; };
  EXPECT_EQ(slots_with(600), slots_with(6)) << "nor where they cannot grow";
}

TEST_P(Pools, OfATrailAreEstimatedFromItsParents) {
  const double bytes = use_of(fmt::format(kTrail, 60), 2).bytes;
  EXPECT_NEAR(footprint_of(parse_scene(fmt::format(kTrail, 60)), growing()).state_bytes, bytes, bytes / 3);
}

TEST_P(Pools, OfGrainsQueueTheEventsOfEveryGrainThatUsesASlotInAPass) {
  const Scene scene = parse_scene(R"(simulation.steps_per_second = 20
    emitter = [{ name = "a", rate = 1100, lifetime = 2.02, shape = { type = "box", size = [9, 9, 9] }, contacts = { radius = 0.01, stiffness = 10 } },
               { name = "b", parent = { emitter = "a", on = "trail", rate = 1.99 }, lifetime = 3 }])");
  Simulation stepped(scene, {.device = DeviceKind::cpu});
  walk_to(stepped, 4);
  for (const Options& chosen : {options(), growing()}) {
    Simulation jumped(scene, chosen);
    jumped.advance_to(4);
    EXPECT_EQ(jumped.hash(), stepped.hash());
  }
}

TEST_P(Pools, UseTheSlotsOfEarlyDeathsAgain) {
  const Use use = use_of(R"(simulation.steps_per_second = 10
    emitter = [{ rate = 12000, lifetime = 120, position = [0, 1, 0], velocity = [0, -1, 0] }]
    collider = [{ type = "plane", kill = true }])",
                         4);
  EXPECT_NEAR(use.alive, 12000, 100);
  EXPECT_LT(use.bytes / use.alive, 200);
}

TEST_P(Pools, OfALargeMaxEventsCostOnlyWhatIsUsed) {
  constexpr const char* kScene = R"(simulation.steps_per_second = 10
    emitter = [{{ name = "a", rate = 6000, lifetime = 2, position = [0, 1, 0], velocity = [0, -1, 0] }},
               {{ name = "b", parent = {{ emitter = "a", on = "collision", max_events = {} }}, lifetime = 1 }}]
    collider = [{{ type = "plane", emitters = ["a"] }}])";
  const Use once = use_of(fmt::format(kScene, 1), 3);
  const Use often = use_of(fmt::format(kScene, 1000), 3);
  EXPECT_EQ(often.alive, once.alive);
  EXPECT_LT(often.bytes / often.alive, 200);
}

TEST_P(Pools, ThatGrowPastATargetSaySoAndKeepTheirState) {
  const Scene scene = parse_scene(fmt::format(kTrail, 6));
  Simulation simulation(scene, growing());
  const FrameTarget small{simulation.own_frame_memory()};
  EXPECT_THAT(input_error_of([&] { simulation.advance_to(0.525, small); }), HasSubstr("a frame needs"));
  EXPECT_EQ(simulation.time(), 0.525);
  EXPECT_GT(simulation.advance_to_own_frame(0.525).size(), small.memory.size());
  EXPECT_TRUE(same_particles(simulation.read_particles(), run(scene, 0.525).read_particles()));
  EXPECT_THAT(input_error_of([&] { simulation.enqueue_step(); }), HasSubstr("memory that grows"));
}

TEST_P(Pools, OfGrainsThatAreDeadAreNotStepped) {
  constexpr const char* kScene = R"(emitter = [
    { name = "grains", bursts = [{ count = 20 }], lifetime = 0.1, shape.type = "box", contacts.radius = 0.01 },
    { name = "dust", rate = 100, lifetime = 0.5 }])";
  EXPECT_EQ(stages_on_the_way(kScene, 1000), stages_on_the_way(kScene, 10));
}

TEST_P(Pools, OfManyEmittersShareTheirColliders) {
  const auto scene_with = [](int count) {
    std::string toml;
    for (int index = 0; index < count; ++index) {
      toml += fmt::format(
          "[[emitter]]\nname = 'e{0}'\nrate = 9\n[[collider]]\nname = 'c{0}'\ntype = 'sphere'\nposition = [{0}, 5, "
          "0]\n",
          index);
    }
    return toml;
  };
  const double bytes = use_of(scene_with(400), 0).bytes;
  EXPECT_LT(bytes, 4.5 * use_of(scene_with(100), 0).bytes);
  EXPECT_NEAR(footprint_of(parse_scene(scene_with(400)), growing()).state_bytes, bytes, bytes / 4);
}

TEST_P(Pools, GiveTheSameBirthsFromManyBurstsAsFromOneThatRepeats) {
  std::string listed = "[[emitter]]\nlifetime = 9\nbursts = [";
  for (int burst = 0; burst < 300; ++burst) listed += fmt::format("{{ time = {}, count = 3 }},", burst / 128.0);
  EXPECT_EQ(run(listed + "]", 2.5).hash(),
            run("emitter = [{ lifetime = 9, bursts = [{ count = 3, every = 0.0078125, repeat = 300 }] }]", 2.5).hash());
}

}  // namespace
}  // namespace spindrift::tests

// Values that a scene adds to its particles.

#include "spindrift/export.h"
#include "tests/host/on_host.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class Attributes : public OnEachDevice {
 protected:
  /// Gives each particle values that follow from its id.
  static void mark(Simulation& simulation) {
    simulation.wait();
    const ParticleView view = simulation.particles("a");
    const AttributeId heat = simulation.attribute("a", "heat");
    const AttributeId home = simulation.attribute("a", "home");
    for (const int64_t slot : live_slots(view)) {
      ASSERT_EQ(view.number(slot, heat), 20);
      ASSERT_EQ(view.vector(slot, home), vec3(1, 2, 3));
      view.set_number(slot, heat, static_cast<float>(view.id(slot)));
      view.set_vector(slot, home, vec3(0, 0, -static_cast<float>(view.id(slot))));
    }
  }

  /// Those that were alive at `marked_at` have their marks, and the others their defaults.
  static void expect_marks(Simulation& simulation, double marked_at) {
    std::array<int, 2> seen{};
    simulation.read_particles_and_attributes([&](std::span<const ParticleState> piece, std::span<const float> numbers) {
      if (piece.front().emitter != 0) return;
      ASSERT_EQ(numbers.size(), 4 * piece.size());
      for (size_t row = 0; row < piece.size(); ++row) {
        const bool is_marked = piece[row].age > simulation.time() - marked_at;
        const auto id = static_cast<float>(piece[row].id);
        const std::vector wanted = is_marked ? std::vector<float>{id, 0, 0, -id} : std::vector<float>{20, 1, 2, 3};
        ASSERT_EQ(std::vector(&numbers[4 * row], &numbers[4 * row] + 4), wanted);
        ++seen[is_marked ? 1 : 0];
      }
    });
    EXPECT_THAT(seen, testing::Each(testing::Gt(20)));
  }
};
ON_EACH_DEVICE(Attributes);

TEST_P(Attributes, StayWithTheirParticlesInEveryKindOfPoolAndInACheckpoint) {
  const Scratch files;
  for (const char* births :
       {"rate = 1001\nstart = 0.0003", "rate = 1001\nstart = 0.0003\ncontacts = { radius = 0.001, stiffness = 100 }",
        "parent.emitter = 'b'\n[[emitter]]\nname = 'b'\nrate = 1001\nlifetime = 0.0103"}) {
    SCOPED_TRACE(births);
    const Scene scene =
        parse_scene(fmt::format("[[emitter]]\nname = 'a'\nshape.type = 'box'\nlifetime = [0.1, 0.9]\nattributes = {{ "
                                "heat = 20, home = [1, 2, 3] }}\n{}",
                                births));
    HostVisible memory(GetParam());
    Simulation simulation(scene, memory.options());
    simulation.advance_to(0.5);
    const uint64_t unmarked = simulation.hash();
    mark(simulation);
    EXPECT_NE(simulation.hash(), unmarked);
    simulation.advance_to(0.705);
    expect_marks(simulation, 0.5);

    simulation.save_state(files / "state");
    Simulation resumed(scene, {.device = GetParam(), .grows = true});
    resumed.load_state(files / "state");
    EXPECT_EQ(resumed.hash(), simulation.hash());
    resumed.advance_to(0.8);
    expect_marks(resumed, 0.5);
  }
}

TEST_P(Attributes, AreColumnsOfEveryExport) {
  const Scratch files;
  Simulation simulation = run(R"(emitter = [
    { name = "a", bursts = [{ count = 1 }], attributes = { heat = 20.5, home = [1, 2, 3] } },
    { name = "b", bursts = [{ count = 1 }], attributes = { charge = -1, heat = 7 } }])",
                              0.5);
  const auto exported = [&](const std::string& name) {
    save_particles(simulation, files / name);
    return files.read(name);
  };
  EXPECT_THAT(exported("p.csv"), AllOf(HasSubstr(",blend,heat,home_x,home_y,home_z,charge\n"),
                                       HasSubstr(",20.5,1,2,3,\nb,"), testing::EndsWith(",7,,,,-1\n")));
  EXPECT_THAT(exported("p.usda"),
              AllOf(HasSubstr("float[] primvars:heat = [20.5]"), HasSubstr("float3[] primvars:home = [(1,2,3)]"),
                    HasSubstr("float[] primvars:charge = [-1]")));
  constexpr std::array<float, 5> kLastRow{7, 0, 0, 0, -1};
  for (const char* name : {"p.ply", "p.pcache"}) {
    EXPECT_THAT(
        exported(name),
        AllOf(HasSubstr("property float home_z\nproperty float charge\nend_header\n"),
              testing::EndsWith(std::string(reinterpret_cast<const char*>(kLastRow.data()), sizeof(kLastRow)))));
  }
}

TEST(AttributeNames, ThatAFormatCannotHoldOrThatClashAreRefused) {
  const auto error_with = [](const char* attributes) {
    return input_error_of([&] { parse_scene(fmt::format("[[emitter]]\nattributes = {{ {} }}", attributes)); });
  };
  EXPECT_THAT(error_with("'my heat' = 1"), HasSubstr("a name is a letter"));
  EXPECT_THAT(error_with("age = 1"), HasSubstr("has this already"));
  EXPECT_THAT(error_with("home = [1, 2, 3], home_x = 1"), HasSubstr("has the column home_x too"));
  EXPECT_THAT(error_with("heat = 'warm'"), HasSubstr("attributes.heat"));
  EXPECT_THAT(error_with("heat = nan"), HasSubstr("attributes.heat"));
}

TEST_P(Attributes, ThatAreNotThereAreNamedInTheError) {
  const Simulation simulation = start("emitter = [{ name = 'a', attributes.heat = 1 }]");
  EXPECT_THAT(input_error_of([&] { simulation.attribute("a", "heet"); }), HasSubstr("did you mean \"heat\""));
}

}  // namespace
}  // namespace spindrift::tests

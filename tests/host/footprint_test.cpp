// The memory that a scene is said to need, beside the most that it takes.

#include <fmt/format.h>

#include "spindrift/image.h"
#include "tests/host/on_host.h"

namespace spindrift::tests {
namespace {

class Footprints : public OnEachDevice {
 protected:
  struct Bytes {
    double state = 0;
    double drawing = 0;
  };

  static Bytes taken_by(const Scene& scene) {
    HostVisible memory(GetParam());
    Simulation simulation(scene, memory.options());
    simulation.advance_to(simulation.time_after(2));
    const size_t state = memory.most_bytes_lent;
    simulation.advance_to(simulation.time_after(1), {simulation.own_frame_memory()});
    simulation.wait();
    return {static_cast<double>(state), static_cast<double>(memory.most_bytes_lent - state)};
  }

  static void expect_as_estimated(const Scene& scene) {
    // Small arrays are taken in blocks, and an empty scene shows what the device takes for itself.
    constexpr double kBlockBytes = 200e3;
    const Footprint estimate = footprint_of(scene);
    const Bytes taken = taken_by(scene);
    const double state = taken.state - taken_by({}).state;
    ASSERT_GT(state, 10 * kBlockBytes) << "the scene is too small to tell";
    EXPECT_NEAR(estimate.state_bytes, state, 0.01 * state + kBlockBytes);
    EXPECT_NEAR(estimate.drawing_bytes, taken.drawing, 0.01 * taken.drawing + kBlockBytes);
  }
  static void expect_as_estimated(std::string_view toml) { expect_as_estimated(parse_scene(toml)); }
};
ON_EACH_DEVICE(Footprints);

TEST_P(Footprints, OfAdditiveSprites) { expect_as_estimated("emitter = [{ rate = 2e5, blend = 'additive' }]"); }
TEST_P(Footprints, OfSortedSprites) { expect_as_estimated("emitter = [{ rate = 1e5 }]"); }
TEST_P(Footprints, OfMeshParticles) { expect_as_estimated("emitter = [{ rate = 1e5, mesh = 'cube' }]"); }

TEST_P(Footprints, OfSubEmitters) {
  expect_as_estimated(R"(emitter = [
    { name = "a", rate = 1e4 }, { name = "b", parent = { emitter = "a", count = 2 } },
    { name = "c", parent = { emitter = "a", on = "collision", max_events = 3 } },
    { name = "d", parent = { emitter = "a", on = "trail", rate = 3 } }])");
}

TEST_P(Footprints, OfContacts) {
  expect_as_estimated("emitter = [{ rate = 5e4, shape.type = 'box', contacts.radius = 0.01, blend = 'additive' }]");
}

TEST_P(Footprints, OfReports) {
  Scene scene = parse_scene("emitter = [{ rate = 5e4, blend = 'additive' }]");
  scene.emitters[0].reports.emplace();
  expect_as_estimated(scene);
}

TEST_P(Footprints, OfMeshCollidersAndShapes) {
  expect_as_estimated("emitter = [{ rate = 9 }]\ncollider = [{ type = 'mesh', primitive = 'sphere', segments = 300 }]");
  expect_as_estimated("emitter = [{ rate = 9, shape = { type = 'mesh', primitive = 'sphere', segments = 300 } }]");
}

TEST_P(Footprints, OfPaintedShapes) {
  const Scratch files;
  save_exr({900, 900, std::vector(size_t{900} * 900, glm::vec4(1))}, files / "paint.exr");
  expect_as_estimated(load_scene(files.write("scene.toml", R"(
    mesh = [{ name = "m", primitive = "quad", image = "paint.exr", black_hole = {} }]
    emitter = [{ rate = 9, shape = { type = "shed", mesh = "m" } }])")));
}

TEST_P(Footprints, OfDeformedMeshes) {
  for (const char* keys : {"black_hole = {}", "snow = {}", "snow = { shelter = true, detail = 9 }"}) {
    SCOPED_TRACE(keys);
    expect_as_estimated(
        fmt::format("emitter = [{{ rate = 9 }}]\nmesh = [{{ primitive = 'plane', segments = 150, {} }}]", keys));
  }
}

TEST_P(Footprints, OfDriftsAreALittleOver) {
  const Scene scene = parse_scene(
      "emitter = [{ rate = 9 }]\nmesh = [{ primitive = 'plane', segments = 150, snow = { settle = {}, detail = 9 } }]");
  const double state = taken_by(scene).state - taken_by({}).state;
  EXPECT_GE(footprint_of(scene).state_bytes, state);
  EXPECT_LE(footprint_of(scene).state_bytes, 1.25 * state);
}

}  // namespace
}  // namespace spindrift::tests

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

/// The positions in a frame's records, in the order that they would be drawn.
std::vector<vec3> drawn_positions(Simulation& simulation, double time) {
  const FrameLayout& layout = simulation.frame_layout();
  simulation.advance_to(time, {simulation.own_frame_memory(), {0, 0, 0.25F}, {0, 0, -1}});
  std::vector<float> words(layout.bytes / sizeof(float));
  simulation.download(simulation.own_frame_memory(), reinterpret_cast<std::byte*>(words.data()));
  std::vector<vec3> positions;
  for (int64_t batch = 0; batch < layout.sprites.batches; ++batch) {
    const float* header = &words[(layout.sprites.first_batch + batch) * layout.batch_bytes() / sizeof(float)];
    for (uint32_t slot = 0; slot < std::bit_cast<uint32_t>(*header); ++slot) {
      const auto word = [&](int plane) { return header[layout.header_words + plane * layout.batch_size + slot]; };
      if (std::bit_cast<uint32_t>(word(3)) >> 16 != 0) positions.emplace_back(word(0), word(1), word(2));
    }
  }
  return positions;
}

std::vector<vec3> live_positions(Simulation& simulation) {
  std::vector<vec3> positions;
  simulation.read_particles([&](std::span<const ParticleState> piece) {
    for (const ParticleState& particle : piece) positions.push_back(particle.position);
  });
  return positions;
}

class DepthOrder : public OnEachDevice {};
ON_EACH_DEVICE(DepthOrder);

TEST_P(DepthOrder, EqualsAStableSort) {
  for (const int count : {0, 1, 31, 33, 513, 7328, 65537, sized(1048577, 131073)}) {
    // Five depths, on both sides of the eye, each shared by many.
    Simulation simulation = start(fmt::format(
        "[[emitter]]\nbursts = [{{ count = {} }}]\nshape = {{ type = 'grid', counts = [3, 1, 5], spacing = 1 }}\n"
        "velocity = [[0, -9, 0], [0, 9, 0]]",
        count));
    const std::vector<vec3> drawn = drawn_positions(simulation, 0.05);
    std::vector<vec3> expected;
    const std::vector<vec3> live = live_positions(simulation);
    for (const float z : {-2.0F, -1.0F, 0.0F, 1.0F, 2.0F}) {
      std::ranges::copy_if(live, std::back_inserter(expected), [z](const vec3& position) { return position.z == z; });
    }
    ASSERT_EQ(expected.size(), count);
    EXPECT_TRUE(drawn == expected) << count;
  }
}

TEST_P(DepthOrder, InterleavesEmittersAndBreaksTiesByName) {
  Simulation simulation = start(R"(emitter = [
    { name = "b", position = [2, 0, 0], bursts = [{ count = 2 }], shape = { type = "grid", counts = [1, 1, 2], spacing = 2 } },
    { name = "c", position = [3, 0, 0], bursts = [{ count = 1 }], blend = "additive" },
    { name = "a", position = [1, 0, 1], bursts = [{ count = 1 }] }])");
  EXPECT_THAT(drawn_positions(simulation, 0),
              testing::ElementsAre(vec3(2, 0, -1), vec3(3, 0, 0), vec3(1, 0, 1), vec3(2, 0, 1)));
}

TEST_P(DepthOrder, UnsortedRecordsAreExactlyTheLiveParticles) {
  Scene scene = load_scene("fountain");
  scale_to_count(scene, 5000);
  Simulation simulation(scene, options());
  for (const double time : {0.0, 2.0, 2 + 1 / 60.0, 2.04, 2.041, 9.5, 1.2}) {
    const std::vector<vec3> drawn = drawn_positions(simulation, time);
    EXPECT_TRUE(drawn == live_positions(simulation)) << time;
  }
}

TEST_P(DepthOrder, ATargetThatIsTooShortIsRefused) {
  Simulation simulation = start("[[emitter]]");
  EXPECT_THAT(input_error_of([&] { simulation.advance_to(1, {simulation.own_frame_memory().first(64)}); }),
              testing::HasSubstr("the target has 64"));
}

}  // namespace
}  // namespace spindrift::tests

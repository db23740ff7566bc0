// Particles that come from a mesh or a cloud of points, in its colours.

#include "spindrift/color.h"
#include "spindrift/export.h"
#include "spindrift/image.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class Shedding : public OnEachDevice {
 protected:
  Shedding() {
    save_png({2, 2, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {128, 128, 128, 255}}},
             files / "quarters.png");
  }
  Scene scene_of(std::string_view toml, const std::vector<std::string>& settings = {}) const {
    return parse_scene(toml, files / "scene.toml", settings);
  }

  Scratch files;
};
ON_EACH_DEVICE(Shedding);

/// The hole is far off along Z, so a point's x and y hardly tell that it has been pulled.
constexpr std::string_view kPoster = R"(
  [[mesh]]
  primitive = "quad"
  image = "quarters.png"
  black_hole = { position = [-0.5, 0.5, 100], control.keys = [[0, 0], [2, 2]], tear = 0.1 }
  [[emitter]]
  shape = { type = "shed" }
  rate = 30000
  lifetime = 0.3)";

/// Where on the quad at rest a particle of that scene came from, and how far it was pulled.
std::pair<vec2, float> origin_of(const ParticleState& state) {
  const float share = state.position.z / 100;
  return {(vec2(state.position) - share * vec2(-0.5F, 0.5F)) / (1 - share), share};
}

TEST_P(Shedding, FollowsThePullAcrossTheSurface) {
  const States states = run(scene_of(kPoster), 0.6).read_particles();
  ASSERT_GT(states.size(), 1000U);
  for (const ParticleState& state : states) {
    const auto [origin, share] = origin_of(state);
    const float delay = glm::distance(origin, vec2(-0.5F, 0.5F)) / std::sqrt(2.0F);
    ASSERT_NEAR(share, std::max(0.6F - state.age - delay, 0.0F), 0.017);  // a step
    ASSERT_LT(share, 0.1F);
  }
  EXPECT_EQ(run(scene_of(kPoster), 1.5).census().total.alive, 0);
  EXPECT_EQ(run(scene_of(kPoster, {"mesh.mesh.black_hole.control=0"}), 1).census().total.alive, 0);
}

TEST_P(Shedding, TakesTheColoursOfTheTextureAndTheTint) {
  const float grey = to_linear(128 / 255.0F);
  const std::array<vec3, 4> quarters{vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(grey)};
  std::array<int, 4> seen{};
  for (const ParticleState& state : run(scene_of(kPoster, {"mesh.mesh.color='#ffff80'"}), 0.7).read_particles()) {
    const vec2 origin = origin_of(state).first;
    if (std::min(std::abs(origin.x), std::abs(origin.y)) < 1e-3F) continue;
    const int quarter = (origin.x > 0 ? 1 : 0) + (origin.y < 0 ? 2 : 0);
    ASSERT_THAT(vec3(state.color), IsNear(quarters[quarter] * vec3(1, 1, grey), 1e-4));
    ++seen[quarter];
  }
  EXPECT_GT(std::ranges::min(seen), 50);
}

TEST_P(Shedding, InheritsTheSpeedOfTheSurface) {
  const States states = run(scene_of(kPoster, {"emitter.emitter.inherit_velocity=0.5"}), 0.6).read_particles();
  EXPECT_NEAR(worst(states, [](const ParticleState& state) { return state.velocity.z; }), 50, 0.1);
}

TEST_P(Shedding, FromATurningMeshSeeksAndResumesExactly) {
  const Scene scene = scene_of(kPoster, {"mesh.mesh.rotation={keys=[[0,[0,0,0]],[1,[0,80,200]]]}"});
  Simulation walked(scene, options());
  EXPECT_FALSE(walked.has_history());
  walk_to(walked, 0.6);
  const Snapshot snapshot = walked.snapshot();
  walk_to(walked, 0.81);
  Simulation jumped = run(scene, 0.81);
  EXPECT_TRUE(same_particles(jumped.read_particles(), walked.read_particles()));
  jumped.restore(snapshot);
  jumped.advance_to(0.81);
  EXPECT_EQ(jumped.hash(), walked.hash());
}

TEST_P(Shedding, ThatIsWronglyDescribedIsRefused) {
  const auto error_with = [&](const std::string& setting) {
    return input_error_of([&] { scene_of(kPoster, {setting}); });
  };
  EXPECT_THAT(error_with("emitter.emitter.shape.mesh='mess'"), HasSubstr("did you mean \"mesh\""));
  EXPECT_THAT(error_with("emitter.emitter.position=[1,0,0]"), HasSubstr("is the mesh's own"));
  EXPECT_THAT(input_error_of([&] { scene_of("mesh = [{ primitive = 'cube' }]\nemitter = [{ shape.type = 'shed' }]"); }),
              HasSubstr("has no black_hole"));
}

class PointClouds : public Shedding {};
ON_EACH_DEVICE(PointClouds);

TEST_P(PointClouds, ThatWereExportedComeBackPointForPointInTheirColours) {
  Simulation source =
      run(R"(emitter = [{ shape.type = "torus", bursts = [{ count = 700 }], color = ["#ff8000", "#0040ff80"] }])", 0);
  save_particles(source, files / "cloud.ply");
  const States wanted = source.read_particles();
  const States found = run(scene_of(R"([[emitter]]
    shape = { type = "mesh", file = "cloud.ply", in_order = true }
    bursts = [{ count = 1400 }])"),
                           0)
                           .read_particles();
  ASSERT_EQ(found.size(), 1400U);
  for (size_t index = 0; index < found.size(); ++index) {
    ASSERT_EQ(found[index].position, wanted[index % 700].position);
    ASSERT_LT(glm::distance(found[index].color, wanted[index % 700].color), 0.01);
  }
}

TEST_P(PointClouds, ArePickedEvenlyAndLeftAlongTheirNormals) {
  files.write("two.ply",
              "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
              "property float nx\nproperty float ny\nproperty float nz\n"
              "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
              "1 0 0 0 1 0 255 0 0\n-1 0 0 0 0 1 0 255 0\n");
  const States states = run(scene_of(R"([[emitter]]
    shape = { type = "mesh", file = "two.ply", scale = 2, colors = false }
    bursts = [{ count = 10000 }]
    radial_speed = 3)"),
                            0)
                            .read_particles();
  EXPECT_NEAR(mean(states, [](const ParticleState& state) { return state.position.x == 2; }), 0.5, 0.02);
  for (const ParticleState& state : states) {
    ASSERT_THAT(state.velocity, IsNear(state.position.x > 0 ? vec3(0, 3, 0) : vec3(0, 0, 3), 1e-5));
    ASSERT_EQ(state.color, glm::vec4(1));
  }
}

TEST_P(PointClouds, WhoseFirstByteIsALineFeedAreReadWhole) {
  const std::array<float, 6> numbers{std::bit_cast<float>(0x3F80000AU), 2, 3, 4, 5, 6};
  const Geometry cloud = load_geometry(
      files.write("cloud.ply",
                  "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
                  "property float z\nend_header\n" +
                      std::string(reinterpret_cast<const char*>(&numbers), sizeof(numbers))));
  ASSERT_EQ(cloud.vertices.size(), 2U);
  EXPECT_EQ(cloud.vertices[0].position, vec3(numbers[0], 2, 3));
  EXPECT_EQ(cloud.vertices[1].position, vec3(4, 5, 6));
}

TEST_P(PointClouds, AreNotTheOnlyShapesThatGiveColours) {
  files.write("ramp.obj", "v 0 0 0 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0 0 1 0\nf 1 2 3\n");
  const auto states_with = [&](const std::string& keys) {
    return run(scene_of(
                   "[[emitter]]\nbursts = [{ count = 99 }]\nshape = { type = 'mesh', file = 'ramp.obj', scale = -1" +
                   keys + " }"),
               0)
        .read_particles();
  };
  const States painted = states_with(", colors = true");
  EXPECT_TRUE(same_particles(painted, states_with("")));
  EXPECT_EQ(states_with("")[0].color, glm::vec4(1));
  const vec3 material = vec3(load_geometry(files / "ramp.obj").parts[0].material.color);
  for (const ParticleState& state : painted) ASSERT_THAT(vec3(state.color), IsNear(-state.position * material, 1e-5));
  EXPECT_THAT(input_error_of([&] { states_with(", in_order = true"); }), HasSubstr("file of points"));
}

}  // namespace
}  // namespace spindrift::tests

#include <map>

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class SnowCover : public OnEachDevice {};
ON_EACH_DEVICE(SnowCover);

/// The ground is two triangles, so it must be divided for anything to show.
constexpr std::string_view kCarport = R"(
  [[mesh]]
  name = "ground"
  primitive = "plane"
  scale = 8
  snow = { level = 1, depth = 0.1, shelter = true, detail = 0.3 }
  [[mesh]]
  name = "roof"
  primitive = "plane"
  scale = 2
  position.keys = [[1, [0, 1, 0]], [2, [2, 1, 0]]])";

constexpr std::string_view kSnowfall = R"(
  [[mesh]]
  name = "ground"
  primitive = "plane"
  scale = 8
  snow = { level = 0, depth = 10, detail = 0.3, settle = { emitters = ["flakes"], volume = 1e-4 } }
  [[emitter]]
  name = "flakes"
  position = [-2, 1, 0]
  shape = { type = "disc", radius = 1 }
  rate = 4000
  stop = 2
  lifetime = 1
  velocity = [3, -2, 0]
  [[emitter]]
  name = "rain"
  position = [0, 1, 0]
  bursts = [{ count = 7 }]
  lifetime = 9
  velocity = [0, -2, 0])";

/// The ground must be bare well inside a square of 2 m round `centre`, and have all its snow well outside.
void expect_bare_patch(const std::vector<Vertex>& ground, vec2 centre) {
  int bare = 0;
  for (const Vertex& vertex : ground) {
    const float distance = std::max(std::abs(vertex.position.x - centre.x), std::abs(vertex.position.z - centre.y));
    if (distance < 0.8F) {
      ASSERT_EQ(vertex.position.y, 0);
      ++bare;
    } else if (distance > 1.3F) {
      ASSERT_GT(vertex.position.y, 0.17F) << vertex.position.x << " " << vertex.position.z;
    }
  }
  EXPECT_GT(bare, 30);
}

double volume_on(Simulation& simulation) {
  const std::vector<Vertex> vertices = simulation.read_mesh(0);
  double volume = 0;
  for (const glm::uvec3 triangle : simulation.scene().meshes[0].source.geometry->triangles) {
    const glm::dvec3 a = vertices[triangle.x].position;
    const glm::dvec3 b = vertices[triangle.y].position;
    const glm::dvec3 c = vertices[triangle.z].position;
    volume += glm::cross(b - a, c - a).y / 2 * (a.y + b.y + c.y) / 3;
  }
  return volume;
}

TEST_P(SnowCover, LeavesTheGroundUnderARoofBareWhereverTheRoofIs) {
  Simulation simulation = start(kCarport);
  expect_bare_patch(simulation.read_mesh(0), {0, 0});
  simulation.advance_to(2);
  expect_bare_patch(simulation.read_mesh(0), {2, 0});
  EXPECT_EQ(simulation.hash(), run(kCarport, 2).hash());
}

TEST_P(SnowCover, FromTheSideLeavesTheLeeBare) {
  const Scene scene = parse_scene(kCarport, "scene.toml", {"mesh.ground.snow.direction=[0,1,1]"});
  expect_bare_patch(run(scene, 0).read_mesh(0), {0, -1});
}

TEST_P(SnowCover, OnAConvexMeshIsAsItIsWithNoShelter) {
  const auto snowed = [](const char* shelter) {
    return run(fmt::format(R"([[mesh]]
      primitive = "sphere"
      rotation = [20, 30, 40]
      scale = [1, -2, 3]
      snow = {{ level = 0.9, detail = 9, shelter = {} }})",
                           shelter),
               0)
        .hash();
  };
  EXPECT_EQ(snowed("true"), snowed("false"));
}

TEST_P(SnowCover, RisesFromTheEdgeOfAShelterWithNoCliff) {
  const Scene scene = parse_scene(kCarport, "scene.toml", {"mesh.ground.scale=3", "mesh.ground.snow.detail=0.05"});
  Simulation simulation = run(scene, 0);
  const std::vector<Vertex> vertices = simulation.read_mesh(0);
  for (const glm::uvec3 triangle : simulation.scene().meshes[0].source.geometry->triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 edge = vertices[triangle[corner]].position - vertices[triangle[(corner + 1) % 3]].position;
      ASSERT_LE(std::abs(edge.y), 1.51F * std::hypot(edge.x, edge.z));
    }
  }
  int on_the_ramp = 0;
  for (const Vertex& vertex : vertices) {
    const float outside = std::max(std::abs(vertex.position.x), std::abs(vertex.position.z)) - 1;
    if (outside > 0.26F) {
      ASSERT_FLOAT_EQ(vertex.position.y, 0.2F);
    }
    on_the_ramp += vertex.position.y > 0.05F && vertex.position.y < 0.15F ? 1 : 0;
  }
  EXPECT_GT(on_the_ramp, 400);
}

TEST_P(SnowCover, OnADividedBallIsAsRoundAsOnATrueOne) {
  const std::vector<Vertex> bare =
      run("mesh = [{ primitive = 'sphere', segments = 32, snow = { level = 0, detail = 0.03 } }]", 0).read_mesh(0);
  const std::vector<Vertex> snowed =
      run("mesh = [{ primitive = 'sphere', segments = 32, snow = { level = 0.7, detail = 0.03, shelter = true } }]", 0)
          .read_mesh(0);
  for (size_t index = 0; index < bare.size(); ++index) {
    const vec3 normal = glm::normalize(bare[index].position);
    const vec3 swelling = (normal + vec3(0, 1, 0)) * 0.07F * glm::smoothstep(0.3733F, 0.6733F, normal.y);
    ASSERT_THAT(snowed[index].position - bare[index].position, IsNear(swelling, 0.012));
  }
}

TEST_P(SnowCover, IsRewrittenInAHeldFrameWhenOnlyTheRoofHasMoved) {
  Simulation simulation = start(kCarport);
  const std::span<std::byte> memory = simulation.own_frame_memory();
  const auto frame_at = [&](double time, std::optional<double> held) {
    simulation.advance_to(time, {.memory = memory, .holds_time = held});
    std::vector<std::byte> bytes(memory.size());
    simulation.download(memory, bytes.data());
    return bytes;
  };
  const auto first = frame_at(0, {});
  const auto second = frame_at(2, 0);
  EXPECT_FALSE(second == first);
  EXPECT_TRUE(second == frame_at(2, {}));
}

TEST_P(SnowCover, DividesAMeshWithNoCracks) {
  Scene scene = parse_scene(R"(mesh = [{ primitive = "cube", scale = [1, 2, 0.3], snow.detail = 0.21 }])");
  load_meshes(scene);
  const auto geometry = scene.meshes[0].source.geometry;
  std::map<std::array<float, 6>, int> edges;
  for (const glm::uvec3 triangle : geometry->triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 tail = geometry->vertices[triangle[corner]].position;
      const vec3 head = geometry->vertices[triangle[(corner + 1) % 3]].position;
      ASSERT_LE(glm::length((head - tail) * vec3(1, 2, 0.3F)), 0.21F);
      ++edges[{tail.x, tail.y, tail.z, head.x, head.y, head.z}];
      --edges[{head.x, head.y, head.z, tail.x, tail.y, tail.z}];
    }
  }
  EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
  load_meshes(scene);
  EXPECT_EQ(scene.meshes[0].source.geometry, geometry);
}

TEST_P(SnowCover, AccountsForEveryFlakeThatLanded) {
  Simulation simulation = start(kSnowfall);
  for (const double time : {0.25, 1.0, 1.5, 1e6}) {
    simulation.advance_to(time - 0.01);  // what lands in a partial step must not count twice
    simulation.advance_to(time);
    const Census census = simulation.census();
    const int64_t landed = *census.emitters[0].born - census.emitters[0].alive;
    EXPECT_EQ(census.settled[0], landed);
    EXPECT_NEAR(volume_on(simulation), 1e-4 * static_cast<double>(landed), 1e-5);
  }
  EXPECT_EQ(simulation.census().settled[0], 8000);
  simulation.advance_to(3);
  EXPECT_EQ(simulation.census().emitters[1].alive, 7);
}

TEST_P(SnowCover, GainsNothingFromFlakesThatDieOnTheWayDown) {
  const Scene scene = parse_scene(kSnowfall, "scene.toml", {"emitter.flakes.lifetime=0.495"});
  EXPECT_EQ(run(scene, 3).census().settled[0], 0);
}

TEST_P(SnowCover, DriftsWhereTheWindTakesItUpToItsDepth) {
  float deepest = 0;
  for (const Vertex& vertex :
       run(parse_scene(kSnowfall, "scene.toml", {"mesh.ground.snow.depth=0.2"}), 3).read_mesh(0)) {
    const float distance = std::hypot(vertex.position.x + 0.5F, vertex.position.z);
    if (distance < 0.6F || distance > 1.4F) {
      ASSERT_EQ(vertex.position.y > 0.1F, distance < 1);
    }
    deepest = std::max(deepest, vertex.position.y);
  }
  EXPECT_EQ(deepest, 0.2F);
}

TEST_P(SnowCover, ThatSettlesSeeksAndResumesExactly) {
  Scratch files;
  Simulation walked = start(kSnowfall);
  EXPECT_TRUE(walked.has_history());
  walk_to(walked, 1.01);
  walked.save_state(files / "state");
  walk_to(walked, 2.2);
  EXPECT_EQ(walked.hash(), run(kSnowfall, 2.2).hash());
  Simulation resumed = run(kSnowfall, 9);
  resumed.load_state(files / "state");
  resumed.advance_to(2.2);
  EXPECT_EQ(resumed.hash(), walked.hash());
  Simulation finer(parse_scene(kSnowfall, "scene.toml", {"mesh.ground.snow.detail=0.1"}), options());
  EXPECT_THAT(input_error_of([&] { finer.load_state(files / "state"); }), HasSubstr("another scene"));
}

TEST_P(SnowCover, ThatIsWronglyDescribedIsRefused) {
  const auto error_with = [](const std::string& setting) {
    return input_error_of([&] { run(parse_scene(kSnowfall, "scene.toml", {setting}), 0); });
  };
  EXPECT_THAT(error_with("mesh.ground.snow.settle.emitters=['flake']"), HasSubstr("did you mean \"flakes\""));
  EXPECT_THAT(error_with("mesh.ground.scale={keys=[[0,1],[1,2]]}"), HasSubstr("cannot be animated"));
  EXPECT_THAT(error_with("mesh.ground.snow.detail=1e-9"), HasSubstr("snow.detail"));
}

}  // namespace
}  // namespace spindrift::tests

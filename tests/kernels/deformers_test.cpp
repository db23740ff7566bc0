#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/geometry/normals.h"
#include "spindrift/timing.h"
#include "tests/support.h"

namespace spindrift::tests {
namespace {

MATCHER_P(is_at, place, fmt::format("is at {}, {}, {}", place.x, place.y, place.z)) {
  *result_listener << fmt::format("it is at {}, {}, {}", arg.x, arg.y, arg.z);
  return glm::distance(arg, place) < 2e-5F;
}

Scene with_triangle(std::string_view keys, vec3 a, vec3 b, vec3 c) {
  Scene scene = parse_scene(fmt::format("[[mesh]]\nprimitive = 'quad'\n{}", keys));
  const vec3 normal(0, 0, 1);
  scene.meshes[0].source.geometry =
      std::make_shared<Geometry>(Geometry{{{a, normal}, {b, normal}, {c, normal}}, {{0, 1, 2}}, {{0, 1, {}}}, {}});
  return scene;
}

class Deformers : public OnEachDevice {
 protected:
  static std::vector<Vertex> vertices_of(std::string_view keys, double seconds = 0) {
    return run(fmt::format("[[mesh]]\n{}", keys), seconds).read_mesh(0);
  }
};
ON_EACH_DEVICE(Deformers);

TEST_P(Deformers, SnowMovesOnlyWhatFacesIt) {
  const auto moved = [](vec3 normal) {
    const vec3 across(0, 0, 1);
    const Scene scene = with_triangle("snow = { level = 0.9, wetness = 0.3, depth = 0.1 }", vec3(0), across,
                                      glm::cross(normal, across));
    return run(scene, 0).read_mesh(0)[0].position;
  };
  EXPECT_THAT(moved({0, 1, 0}), is_at(vec3(0, 0.18, 0)));
  EXPECT_THAT(moved({0.8, 0.6, 0}), is_at(vec3(0.072, 0.144, 0)));
  EXPECT_LT(glm::distance(moved({0.866, 0.5, 0}), vec3(0.0643, 0.1113, 0)), 1e-4) << "eased";
  EXPECT_EQ(moved({1, 0, 0}), vec3(0));
}

TEST_P(Deformers, SnowOnACubeLeavesNoCracksHoweverItIsPlaced) {
  for (const char* placement : {"", "rotation = [180, 0, 90]", "scale = [1, 3, 0.2]", "scale = [1, -2, 1]",
                                "scale = [-1, 2, 3]\nrotation = [90, 0, 0]"}) {
    SCOPED_TRACE(placement);
    const auto bare = vertices_of(fmt::format("primitive = 'cube'\n{}", placement));
    const auto snowed = vertices_of(fmt::format("primitive = 'cube'\n{}\nsnow.level = 1", placement));
    ASSERT_EQ(snowed.size(), 24);
    for (size_t index = 0; index < bare.size(); ++index) {
      // A box's three right angles weigh the same, whatever its sides.
      const vec3 corner = glm::sign(bare[index].position) / std::sqrt(3.0F);
      const vec3 rise = corner.y > 0 ? 0.1F * (corner + vec3(0, 1, 0)) : vec3(0);
      EXPECT_THAT(snowed[index].position, is_at(bare[index].position + rise));
      EXPECT_EQ(snowed[index].uv, bare[index].uv);
      for (size_t other = 0; other < index; ++other) {
        EXPECT_EQ(snowed[index].position == snowed[other].position, bare[index].position == bare[other].position);
      }
    }
  }
}

TEST_P(Deformers, SnowFollowsAScaleThatChanges) {
  Simulation growing = start("mesh = [{ primitive = 'sphere', snow = {}, scale.keys = [[0, 1], [1, [3, 1, 1]]] }]");
  const uint64_t round = growing.hash();
  growing.advance_to(1);
  EXPECT_NE(growing.hash(), round);
  EXPECT_EQ(growing.hash(), start("mesh = [{ primitive = 'sphere', snow = {}, scale = [3, 1, 1] }]").hash());
}

TEST_P(Deformers, TheNearestVerticesLeaveForTheHoleFirst) {
  const Scene scene = with_triangle("black_hole = { position = [0, 4, 0], control = 0.75 }", {0, 2, 0}, {0, 1, 0}, {});
  const auto vertices = run(scene, 0).read_mesh(0);
  EXPECT_EQ(vertices[0].position, vec3(0, 3.5, 0));
  EXPECT_EQ(vertices[1].position, vec3(0, 1.75, 0));
  EXPECT_EQ(vertices[2].position, vec3(0));
}

TEST_P(Deformers, ATieGoesToTheFirstVertex) {
  const Scene scene = with_triangle("black_hole.control = 1", {1, 0, 0}, {-1, 0, 0}, {3, 0, 0});
  EXPECT_EQ(run(scene, 0).read_mesh(0)[0].position, vec3(0));
  EXPECT_EQ(run(scene, 0).read_mesh(0)[1].position, vec3(-1, 0, 0));
}

TEST_P(Deformers, AMeshThatIsOnePointOnTheHoleStaysFinite) {
  for (const Vertex& vertex : run(with_triangle("snow = {}\nblack_hole = {}", {}, {}, {}), 0).read_mesh(0)) {
    EXPECT_EQ(vertex.position, vec3(0));
    EXPECT_THAT(vertex.normal, is_at(vec3(0, 0, 1)));
  }
}

TEST_P(Deformers, AtControlZeroNothingMovesAndAtTwoAllIsInTheHole) {
  const std::string torus = "primitive = 'torus'\nrotation = [10, 20, 30]\nscale = [1, -2, 3]\n";
  const auto rest = vertices_of(torus);
  const auto waiting = vertices_of(torus + "black_hole = { position = [0.1, 3, 0], control = 0 }");
  const auto gone = vertices_of(torus + "black_hole = { position = [0.1, 3, 0], control = 2 }");
  for (size_t index = 0; index < rest.size(); ++index) {
    EXPECT_EQ(waiting[index].position, rest[index].position);
    EXPECT_THAT(waiting[index].normal, is_at(rest[index].normal));
    EXPECT_EQ(gone[index].position, vec3(0.1, 3, 0));
    EXPECT_NEAR(glm::length(gone[index].normal), 1, 1e-5);
  }
}

TEST_P(Deformers, AMovingHoleTakesTheSnowedMeshAsBruteForceDoes) {
  const std::string snowed = "[[mesh]]\nprimitive = 'torus'\nsegments = 200\nrotation = [13, 27, 41]\nsnow.level = 1\n";
  const auto before = run(snowed, 0).read_mesh(0);
  Simulation simulation =
      run(snowed + "black_hole = { speed = 2, position.keys = [[0, [0, 2, 0]], [10, [10, 2, 0]]] }", 0.25);
  for (const double time : {0.3, 2.0, 6.5}) {
    simulation.advance_to(time);
    const vec3 hole(time, 2, 0);
    const auto distance = [&](const Vertex& vertex) { return glm::distance(glm::dvec3(vertex.position), {hole}); };
    const vec3 nearest = std::ranges::min(before, {}, distance).position;
    const float reach = glm::distance(std::ranges::max(before, {}, distance).position, nearest);
    const auto after = simulation.read_mesh(0);
    for (size_t index = 0; index < after.size(); ++index) {
      const vec3 point = before[index].position;
      const float share = std::sin(2 * time) + 1 - std::min(glm::distance(point, nearest) / reach, 1.0F);
      ASSERT_THAT(after[index].position, is_at(glm::mix(point, hole, std::clamp(share, 0.0F, 1.0F))));
    }
  }
}

TEST_P(Deformers, NormalsFollowTheDeformedSurface) {
  const Scene scene = with_triangle("black_hole = { position = [0, 0, 2], control = 0.5 }", {}, {1, 0, 0}, {0, 1, 0});
  const auto vertices = run(scene, 0).read_mesh(0);
  EXPECT_EQ(vertices[0].position, vec3(0, 0, 1));
  for (const Vertex& vertex : vertices) EXPECT_THAT(vertex.normal, is_at(glm::normalize(vec3(1))));
}

TEST_P(Deformers, TheHashIsOfTheLastWholeStep) {
  const char* scene = "mesh = [{ primitive = 'sphere', black_hole.position = [0, 3, 0] }]";
  EXPECT_EQ(run(scene, 1.01).hash(), run(scene, 1).hash());
  EXPECT_NE(run(scene, 1.02).hash(), run(scene, 1).hash());
}

TEST_P(Deformers, AFrameHoldsTheVerticesAndSkipsAMeshAtRest) {
  Simulation simulation = start("mesh = [{ primitive = 'cube', snow.level.keys = [[0, 0], [1, 1]] }]");
  FrameTarget target{simulation.own_frame_memory()};
  const auto deforms_at = [&](double seconds) {
    const auto stages = time_stages(simulation, [&] { simulation.advance_to(seconds, target); });
    return std::ranges::count(stages, "deform", &StageTime::name) == 1;
  };
  EXPECT_TRUE(deforms_at(2));
  EXPECT_TRUE(deforms_at(3));
  target.holds_time = 3;
  EXPECT_FALSE(deforms_at(4));
  EXPECT_TRUE(deforms_at(0.95));

  const DeformedMesh place = simulation.frame_layout().meshes.at(0);
  std::vector<float> words(DeformedMesh::kPlanes * place.plane_floats);
  simulation.download(target.memory.subspan(place.first_byte), reinterpret_cast<std::byte*>(words.data()));
  for (int64_t index = 0; const Vertex& vertex : simulation.read_mesh(0)) {
    EXPECT_EQ(words[place.plane_floats + index], vertex.position.y);
    EXPECT_EQ(words[5 * place.plane_floats + index++], vertex.normal.z);
  }
}

TEST(Normals, AnglesAreWithinAMillionthOfARadian) {
  for (int step = 0; step <= 3141; ++step) {
    EXPECT_NEAR(kernels::angle_from(std::sin(step * 1e-3), std::cos(step * 1e-3)), step * 1e-3, 1e-6);
  }
}

}  // namespace
}  // namespace spindrift::tests

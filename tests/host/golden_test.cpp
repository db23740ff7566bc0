// The state of each scene of tests/golden/hashes.txt is what it was in the first release.

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <sstream>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

struct Golden {
  std::string scene;
  std::string count;
  double seconds = 0;
  int64_t alive = 0;
  std::string hash;
};

std::filesystem::path golden_folder() { return source_folder() / "tests" / "golden"; }

std::vector<Golden> read_table() {
  std::ifstream file(golden_folder() / "hashes.txt");
  std::vector<Golden> table;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    Golden& row = table.emplace_back();
    std::istringstream(line) >> row.scene >> row.count >> row.seconds >> row.alive >> row.hash;
  }
  return table;
}

Scene scene_of(const Golden& golden) {
  const bool is_file = golden.scene.ends_with(".toml");
  Scene scene = load_scene(is_file ? golden_folder() / golden.scene : std::filesystem::path(golden.scene));
  if (golden.count != "-") scale_to_count(scene, std::stod(golden.count));
  return scene;
}

class GoldenHashes : public OnEachDevice {
 protected:
  static void expect_rows(bool are_files) {
    int rows = 0;
    for (const Golden& golden : read_table()) {
      if (golden.scene.ends_with(".toml") != are_files) continue;
      Simulation simulation(scene_of(golden), options());
      simulation.advance_to(golden.seconds);
      EXPECT_EQ(fmt::format("{:016x}", simulation.hash()), golden.hash) << golden.scene;
      EXPECT_EQ(simulation.census().total.alive, golden.alive) << golden.scene;
      EXPECT_GT(golden.alive, 0) << golden.scene;
      ++rows;
    }
    EXPECT_GT(rows, 0);
  }
};
ON_EACH_DEVICE(GoldenHashes);

TEST_P(GoldenHashes, OfTheBuiltInScenesAreKept) { expect_rows(false); }
TEST_P(GoldenHashes, OfEachFeatureAreKept) { expect_rows(true); }

TEST(GoldenTable, HasEveryScene) {
  std::set<std::string> listed;
  for (const Golden& golden : read_table()) listed.insert(golden.scene);
  std::vector<std::string> scenes = built_in_scenes();
  for (const auto& entry : std::filesystem::directory_iterator(golden_folder())) {
    if (entry.path().extension() == ".toml") scenes.push_back(entry.path().filename());
  }
  EXPECT_THAT(listed, testing::UnorderedElementsAreArray(scenes));
}

TEST(GoldenTable, HasEveryKindOfForceColliderAndShape) {
  std::set<size_t> forces;
  std::set<size_t> colliders;
  std::set<size_t> shapes;
  for (const Golden& golden : read_table()) {
    const Scene scene = scene_of(golden);
    for (const Force& force : scene.forces) forces.insert(force.kind.index());
    for (const Collider& collider : scene.colliders) colliders.insert(collider.kind.index());
    for (const Emitter& emitter : scene.emitters) shapes.insert(emitter.shape.kind.index());
  }
  EXPECT_EQ(forces.size(), std::variant_size_v<decltype(Force::kind)>);
  EXPECT_EQ(colliders.size(), std::variant_size_v<decltype(Collider::kind)>);
  EXPECT_EQ(shapes.size(), std::variant_size_v<decltype(Shape::kind)>);
}

// Many scenes share one emitter, so a force or a collider that touched nothing would repeat another's hash.
TEST(GoldenTable, HasNoHashTwice) {
  std::set<std::string> hashes;
  for (const Golden& golden : read_table()) EXPECT_TRUE(hashes.insert(golden.hash).second) << golden.scene;
}

}  // namespace
}  // namespace spindrift::tests

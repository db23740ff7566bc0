#include "viewer/workbench.h"

#include <malloc.h>

#include "tests/viewer/pictures.h"
#include "viewer/headless.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

constexpr glm::ivec2 kSize(32, 32);
constexpr std::string_view kSquare = R"(
[[emitter]]
bursts = [{ count = 1 }]
lifetime = 100
size = 1
image = "paint.png"
)";

class Workbenches : public OnEachDevice {
 protected:
  void paint(Pixel color) const { save_png({1, 1, {color}}, files / "paint.png"); }

  viewer::Workbench open(std::string_view text) const {
    paint(kRed);
    FileWatch watch;
    Draft draft({files.write("scene.toml", text)}, watch);
    return {std::move(draft), watch, {.simulation = options(), .time = 2}, kSize};
  }

  static Picture picture_of(viewer::Workbench& bench) {
    bench.draw(kSize);
    return bench.renderer().picture();
  }

  static void wait_for_reload(viewer::Workbench& bench) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (!bench.follow_files()) ASSERT_LT(std::chrono::steady_clock::now(), limit);
  }

  Scratch files;

 private:
  viewer::Headless context_;
};

TEST_P(Workbenches, ASavedImageShowsAndABrokenOneLeavesTheLast) {
  viewer::Workbench bench = open(kSquare);
  EXPECT_EQ(picture_of(bench).at(16, 16), kRed);
  paint(kGreen);
  wait_for_reload(bench);
  EXPECT_EQ(picture_of(bench).at(16, 16), kGreen);
  files.write("paint.png", "half");
  wait_for_reload(bench);
  EXPECT_THAT(bench.error(), HasSubstr("paint.png"));
  EXPECT_EQ(picture_of(bench).at(16, 16), kGreen);
  paint(kBlue);
  wait_for_reload(bench);
  EXPECT_EQ(bench.error(), "");
  EXPECT_EQ(picture_of(bench).at(16, 16), kBlue);
  EXPECT_EQ(bench.simulation().time(), 2);
}

TEST_P(Workbenches, BackgroundsAndMeshesFollowTheirImagesToo) {
  for (const char* scene : {"background = [{ image = 'paint.png' }]",
                            "mesh = [{ primitive = 'quad', lit = false, image = 'paint.png' }]"}) {
    viewer::Workbench bench = open(scene);
    bench.reload();
    EXPECT_EQ(picture_of(bench).at(16, 16), kRed) << scene;
    paint(kGreen);
    wait_for_reload(bench);
    EXPECT_EQ(picture_of(bench).at(16, 16), kGreen) << scene;
  }
}

TEST_P(Workbenches, ParticlesAreBornAgainFromAMeshThatIsSavedAgain) {
  for (const char* lifetime : {"100", "inf"}) {
    files.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    viewer::Workbench bench = open(fmt::format(
        "emitter = [{{ bursts = [{{ count = 1 }}], lifetime = {}, shape = {{ type = 'mesh', file = 'a.obj' }} }}]",
        lifetime));
    files.write("a.obj", "v 0 0 7\nv 1 0 7\nv 0 1 7\nf 1 2 3\n");
    wait_for_reload(bench);
    bench.frame_all();
    bench.draw(kSize);
    EXPECT_NEAR(bench.renderer().view().target.z, 7, 1e-4) << lifetime;
  }
}

TEST_P(Workbenches, AFittedViewHoldsStillThroughEditsUntilItIsFramedAgain) {
  viewer::Workbench bench = open(kSquare);
  const View fitted = bench.renderer().view();
  bench.edit({"emitter.emitter.position", "[50, -20, 3]"});
  EXPECT_EQ(total_red(picture_of(bench)), 0);
  EXPECT_EQ(bench.renderer().view().eye, fitted.eye);
  bench.frame_all();
  const Picture framed = picture_of(bench);
  EXPECT_GT(total_red(framed), 0.15 * kSize.x * kSize.y);
  for (int along = 0; along < kSize.x; ++along) EXPECT_EQ(framed.at(along, 0).r + framed.at(0, along).r, 0);
}

TEST_P(Workbenches, ARefusedEditOrSceneChangesNothing) {
  viewer::Workbench bench = open(kSquare);
  bench.edit({"emitter.emitter.stretch", "1"});
  EXPECT_THAT(bench.error(), HasSubstr("needs align"));
  bench.open("no_such_scene");
  EXPECT_THAT(bench.error(), HasSubstr("no such file"));
  EXPECT_TRUE(bench.draft().edits().empty());
  EXPECT_EQ(picture_of(bench).at(16, 16), kRed);
}

TEST_P(Workbenches, MemoryIsFlatOverAThousandReloadsWithHalfSavedFilesAmongThem) {
  viewer::Workbench bench = open(kSquare);
  const auto bytes_in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  size_t settled = 0;
  for (size_t save = 1; save <= 1000; ++save) {
    const bool is_whole = save % 4 == 0;
    files.write("scene.toml", kSquare.substr(0, is_whole ? kSquare.size() : kSquare.size() - 2 - save % 10));
    bench.reload();
    ASSERT_EQ(bench.error().empty(), is_whole) << bench.error();
    ASSERT_EQ(picture_of(bench).at(16, 16), kRed);
    if (save == 200) settled = bytes_in_use();
  }
  EXPECT_LT(bytes_in_use(), settled + (1 << 20));
}

ON_EACH_DEVICE(Workbenches);

}  // namespace
}  // namespace spindrift::tests

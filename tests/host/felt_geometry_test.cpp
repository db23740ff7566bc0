// Checkpoints and snapshots, when a mesh changes under the same name.

#include "host/scene/felt_geometry.h"

#include "spindrift/timeline.h"
#include "tests/support.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

constexpr std::string_view kFloor = "v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nf 1 2 3\nf 3 2 4\n";
constexpr std::string_view kRaised = "v 0 1 0\nv 0 1 1\nv 1 1 0\nv 1 1 1\nf 1 2 3\nf 3 2 4\n";
constexpr std::string_view kHalf = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
constexpr std::string_view kRenumberedAndPainted =
    "v 1 -0 1 1 0 0\nv 1 0 0 0 1 0\nv 0 0 1 0 0 1\nv 0 0 0 1 1 1\nvn 0.6 0.8 0\nvt 0 1\nvt 1 0\n"
    "f 4/1/1 3/1/1 2/1/1\nf 2/2/1 3/2/1 1/2/1\n";

constexpr std::array kUses{
    "emitter = [{ rate = 9 }]\ncollider = [{ type = 'mesh', file = 'a.obj' }]",
    "emitter = [{ rate = 9 }]\ncollider = [{ type = 'mesh', mesh = 'mesh' }]\nmesh = [{ file = 'a.obj' }]",
    "emitter = [{ rate = 9 }]\nmesh = [{ file = 'a.obj', snow = { settle = {}, detail = 0.3 } }]",
    "emitter = [{ rate = 9, shape.type = 'shed' }]\nmesh = [{ file = 'a.obj', black_hole = {} }]",
    "emitter = [{ rate = 9, shape = { type = 'mesh', file = 'a.obj' } }]",
};

class FeltGeometry : public testing::Test {
 protected:
  Simulation start(std::string_view toml, std::string_view obj) const {
    files.write("a.obj", obj);
    return Simulation(parse_scene(toml, files / "scene.toml"), {.device = DeviceKind::cpu});
  }
  std::string refusal(Simulation before, Simulation after) const {
    before.advance_to(0.5);
    before.save_state(files / "state");
    return input_error_of([&] { after.load_state(files / "state"); });
  }
  std::string refusal(std::string_view toml, std::string_view changed_obj) const {
    return refusal(start(toml, kFloor), start(toml, changed_obj));
  }

  Scratch files;
};

TEST_F(FeltGeometry, ACheckpointIsRefusedOnceItHasChanged) {
  for (const char* use : kUses) {
    for (const std::string_view changed : {kRaised, kHalf})
      EXPECT_THAT(refusal(use, changed), testing::ContainsRegex("the geometry of .*a.obj has changed")) << use;
  }
}

TEST_F(FeltGeometry, IsOnlyThePositionsOfTriangles) {
  for (const char* use : kUses) EXPECT_EQ(refusal(use, kRenumberedAndPainted), "no error") << use;
}

TEST_F(FeltGeometry, LeavesOutWhatIsOnlyDrawn) {
  EXPECT_EQ(refusal("emitter = [{ rate = 9, mesh = 'a.obj' }]\nmesh = [{ file = 'a.obj' }]", kRaised), "no error");
}

TEST_F(FeltGeometry, CoversPointsMadeInCodeAndTheNormalsThatLaunchParticles) {
  const auto cloud = [](const Vertex& point, float radial_speed) {
    Scene scene = parse_scene("emitter = [{ rate = 9 }]");
    MeshShape shape;
    shape.source.geometry = make_geometry(std::array{point}, {});
    scene.emitters[0].shape.kind = shape;
    scene.emitters[0].radial_speed = radial_speed;
    return Simulation(scene, {.device = DeviceKind::cpu});
  };
  const Vertex point{{1, 2, 3}, {0, 1, 0}};
  const Vertex turned{{1, 2, 3}, {1, 0, 0}};
  EXPECT_THAT(refusal(cloud(point, 0), cloud({{1, 2, 4}, {0, 1, 0}}, 0)),
              HasSubstr("the geometry of the shape of \"emitter\" has changed"));
  EXPECT_EQ(refusal(cloud(point, 0), cloud(turned, 0)), "no error");
  EXPECT_THAT(refusal(cloud(point, 1), cloud(turned, 1)), HasSubstr("geometry"));
}

TEST_F(FeltGeometry, DecidesWhetherSnapshotsOutliveAReload) {
  constexpr std::string_view kImmortal =
      "emitter = [{ bursts = [{ count = 1 }], lifetime = inf }]\ncollider = [{ type = 'mesh', file = 'a.obj' }]";
  Simulation first = start(kImmortal, kFloor);
  Timeline timeline;
  timeline.adopt(first);
  timeline.seek(0.5);
  timeline.approach(first, Timeline::Seconds(100));
  Simulation painted = start(kImmortal, kRenumberedAndPainted);
  timeline.adopt(painted, &first);
  EXPECT_THAT(timeline.checkpoint_times(), testing::ElementsAre(0.25, 0.5));
  Simulation raised = start(kImmortal, kRaised);
  timeline.adopt(raised, &painted);
  EXPECT_THAT(timeline.checkpoint_times(), testing::IsEmpty());
  EXPECT_THAT(input_error_of([&] { raised.restore(first.snapshot()); }), HasSubstr("geometry"));
}

TEST_F(FeltGeometry, HasTheDigestThatStoredCheckpointsHold) {
  EXPECT_EQ(digest_geometry(start(kUses[0], kFloor).scene()).at(0).hash, 7499482870177877118ULL);
}

}  // namespace
}  // namespace spindrift::tests

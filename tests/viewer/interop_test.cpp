// Frames that CUDA writes straight into OpenGL's buffers, beside frames that are copied there.

#include "tests/cli/program.h"
#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

class GpuInterop : public GpuProgram {
 protected:
  void SetUp() override {
    GpuProgram::SetUp();
    if (IsSkipped()) return;
    const viewer::Headless context;
    if (!viewer::cuda_device_of_context()) GTEST_SKIP() << viewer::gl_renderer() << " is not on a CUDA device";
  }
};

TEST_F(GpuInterop, SharesABufferWithOpenGl) {
  const viewer::Headless context;
  Simulation simulation({}, {.device = DeviceKind::cuda});
  const viewer::SharedBuffer buffer(simulation, true, GL_MAP_WRITE_BIT);
  EXPECT_TRUE(buffer.is_shared()) << buffer.refusal();
}

TEST_F(GpuInterop, CopyingGivesTheSameFramesAsSharing) {
  // Sprites, mesh particles, a deformed mesh and OpenGL's picture each have a buffer.
  files.write("scene.toml", R"(
    camera.position = [0, 1, 5]
    mesh = [{ primitive = "sphere", segments = 12, black_hole.position = [2, 0, 0] }]
    emitter = [{ name = "puffs", rate = 500, radial_speed = 2, size = 0.3 },
               { name = "cubes", rate = 50, radial_speed = 2, size = 0.3, mesh = "cube" }])");
  for (const char* sprites : {"gl", "compute"}) {
    const std::string command =
        fmt::format("render scene.toml --device cuda --sprites {} --frames 1:2 --fps 7 --size 64x64 ", sprites);
    ASSERT_EQ(json_from(command + "-o shared-#.png")["interop"], true);
    ASSERT_EQ(json_from(command + "-o copied-#.png --no-interop")["interop"], false);
    EXPECT_TRUE(files.read("shared-1.png") != files.read("shared-2.png")) << sprites;
    for (const std::string frame : {"-1.png", "-2.png"})
      EXPECT_TRUE(files.read("shared" + frame) == files.read("copied" + frame)) << sprites << frame;
  }
}

}  // namespace
}  // namespace spindrift::tests

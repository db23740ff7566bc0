// The examples, on the GPU. examples/CMakeLists.txt runs them on whichever device there is.

#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

class GpuExamples : public GpuProgram {
 protected:
  std::string output_of(const std::string& example) {
    EXPECT_EQ(shell("example_" + example), 0) << err();
    return out().substr(0, out().find('\n'));
  }
};

TEST_F(GpuExamples, ACustomForceInAGraphLiftsAsManyAsOnTheCpu) {
  EXPECT_EQ(output_of("custom_force_cuda"), output_of("custom_force") + " at 2 s");
}

TEST_F(GpuExamples, EverySteeredSparkHitsTheRamp) {
  EXPECT_EQ(output_of("steering"), "5000 of 5000 sparks hit the ramp");
}

TEST_F(GpuExamples, TheCallersBuffersAreDrawn) { EXPECT_GE(std::stoi(output_of("gl_buffers")), 10000); }

}  // namespace
}  // namespace spindrift::tests

#include <csignal>

#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Signals : public DrawingProgram {
 protected:
  /// Starts a long render, and once ffmpeg runs does `action`, which has the program as $job and ffmpeg as $encoder.
  int during_video(const std::string& prelude, const std::string& action) {
    return shell(fmt::format(R"({}
      spindrift render fountain --count 1k --size 64x64 --frames 0:9999999 -o old.mp4 & job=$!
      until encoder=$(cat /proc/$job/task/$job/children) || exit 99; [ -n "$encoder" ]; do sleep 0.01; done
      encoder=${{encoder% }}
      {}
      wait $job; status=$?
      [ -e /proc/$encoder ] && echo "ffmpeg is left"
      exit $status)",
                             prelude, action));
  }
};

TEST_F(Signals, ATerminatedVideoLeavesNeitherAFileNorFfmpeg) {
  files.write("old.mp4", "mine");
  for (const int number : {SIGTERM, SIGHUP}) {
    for (const char* targets : {"$job", "$job $job $job", "$job $encoder"}) {
      EXPECT_EQ(during_video("", fmt::format("kill -{} {}", number, targets)), 128 + number) << targets;
      EXPECT_EQ(out(), "");
      EXPECT_THAT(files.names(), ElementsAre("old.mp4"));
    }
  }
  EXPECT_EQ(files.read("old.mp4"), "mine");
}

TEST_F(Signals, AHangUpThatWasIgnoredAtTheStartStaysIgnored) {
  EXPECT_EQ(during_video("trap '' HUP", "kill -HUP $job; sleep 0.3; kill -TERM $job"), 128 + SIGTERM);
  EXPECT_THAT(files.names(), IsEmpty());
}

TEST_F(Program, ATerminatedExportLeavesNoFile) {
  EXPECT_EQ(
      shell(
          "timeout --preserve-status 1 spindrift simulate fountain --count 10 --frames 0:99999999 --particles a.usda"),
      128 + SIGTERM);
  EXPECT_THAT(err(), testing::HasSubstr("interrupted"));
  EXPECT_THAT(files.names(), IsEmpty());
}

TEST_F(Program, ALaterSignalEndsAProgramThatIsStuck) {
  EXPECT_EQ(shell("mkfifo a.toml; spindrift check a.toml & exec 3> a.toml; kill $!; sleep 1.5; kill $!; wait $!"),
            128 + SIGTERM);
}

}  // namespace
}  // namespace spindrift::tests

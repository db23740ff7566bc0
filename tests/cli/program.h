// Runs the program as a user would.
#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "tests/support.h"

namespace spindrift::tests {

class Program : public testing::Test {
 protected:
  /// Runs a line of shell in a scratch folder, with the program on the PATH, and returns its exit status.
  int shell(const std::string& line) {
    const std::string folder = std::filesystem::canonical("/proc/self/exe").parent_path();
    const std::string script = logs_.write("script", line);
    const int status =
        std::system(fmt::format("cd '{}' && PATH='{}':$PATH bash '{}' >'{}' 2>'{}'", (files / "").string(), folder,
                                script, (logs_ / "out").string(), (logs_ / "err").string())
                        .c_str());
    return WEXITSTATUS(status);
  }
  nlohmann::json json_from(const std::string& arguments) {
    EXPECT_EQ(shell("spindrift " + arguments + " --json"), 0) << err();
    return nlohmann::json::parse(out());
  }
  std::string out() const { return logs_.read("out"); }
  std::string err() const { return logs_.read("err"); }

  Scratch files;

 private:
  Scratch logs_;
};

/// For a suite whose name starts with Gpu, by which the scripts find it.
class GpuProgram : public Program {
 protected:
  void SetUp() override {
    if (!why_no_gpu().empty()) GTEST_SKIP() << why_no_gpu();
  }
};

class DrawingProgram : public Program {
 protected:
  void SetUp() override {
    shell("spindrift info");
    if (out().find("SPINDRIFT_VIEWER off") != std::string::npos) GTEST_SKIP() << "built without the viewer";
  }
};

}  // namespace spindrift::tests

#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/terminal.h"

namespace spindrift::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

Progress::Progress(int64_t frames) : frames_(frames), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs(kWipeLine, stderr);
}

void Progress::count_one() {
  const Clock::time_point now = Clock::now();
  // The first frame also pays for going to its time, so it says little about the rest.
  if (++done_ == 1) first_done_ = now;
  if (done_ == 1 || now - last_shown_ < (on_terminal_ ? 100ms : 10s)) return;
  last_shown_ = now;

  const double each = std::chrono::duration<double>(now - first_done_).count() / static_cast<double>(done_ - 1);
  const int64_t left = std::llround(each * static_cast<double>(frames_ - done_));
  const std::string text =
      fmt::format("frame {} of {}, {}:{:02}:{:02} left", done_, frames_, left / 3600, left / 60 % 60, left % 60);
  if (!on_terminal_) return notice(text);
  constexpr int64_t kWidth = 30;
  const std::string bar(kWidth * done_ / frames_, '#');
  std::fputs(fmt::format("{}[{:-<{}}] {}", kWipeLine, bar, kWidth, text).c_str(), stderr);
}

}  // namespace spindrift::cli

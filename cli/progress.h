#pragma once

#include <chrono>
#include <cstdint>

namespace spindrift::cli {

/// Shows how far a run of frames has come, and the time left: as a bar on a terminal, and now and then in a log.
class Progress {
 public:
  explicit Progress(int64_t frames);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Wipes the bar.
  ~Progress();

  void count_one();

 private:
  using Clock = std::chrono::steady_clock;

  int64_t frames_;
  int64_t done_ = 0;
  bool on_terminal_;
  Clock::time_point first_done_;
  Clock::time_point last_shown_ = Clock::now();
};

}  // namespace spindrift::cli

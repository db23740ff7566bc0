// The threads of a CPU device. The caller works too, and waits only for runs that another thread has begun. So a
// thread that has no core, on a busy machine, holds nothing up until it has taken a run.
#pragma once

#include <cstdint>
#include <memory>

namespace spindrift::kernels::cpu {

class ThreadPool {
 public:
  using Run = void (*)(const void* work, int64_t first, int64_t last);

  /// `threads` counts the caller. The others start with the first work that is large enough to share.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int threads() const { return threads_; }

  /// Calls `run` for runs of `grain` items, in any order. If one throws, so does this, once all have ended. Calls must
  /// not overlap or nest.
  void share_out(int64_t items, int64_t grain, Run run, const void* work);

  /// Calls `work(item)` for each item.
  template <class Work>
  void for_each(int64_t items, const Work& work) {
    share_out(items, 1, [](const void* own, int64_t item, int64_t) { (*static_cast<const Work*>(own))(item); }, &work);
  }

 private:
  class Workers;

  int threads_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace spindrift::kernels::cpu

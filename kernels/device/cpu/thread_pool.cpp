#include "kernels/device/cpu/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace spindrift::kernels::cpu {
namespace {

/// Waits for a condition that other threads make true. It spins for about as long as a wake would take, and then
/// sleeps, which gives the core to whoever needs it.
class Signal {
 public:
  void wait_until(auto is_true) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
    while (std::chrono::steady_clock::now() < deadline) {
      if (is_true()) return;
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, is_true);
    --sleepers_;
  }

  void wake(int64_t most) {
    if (sleepers_ == 0) return;
    {
      const std::lock_guard lock(mutex_);
    }
    if (most >= sleepers_) return changed_.notify_all();
    while (most-- > 0) changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<int> sleepers_ = 0;
};

}  // namespace

class ThreadPool::Workers {
 public:
  struct Job {
    int64_t items;
    int64_t grain;
    int64_t runs;
    Run run;
    const void* work;
  };

  Workers() = default;
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    is_ending_ = true;
    posted_.wake(std::ssize(threads_));
  }

  void share_out(const Job& job, int helpers) {
    while (std::ssize(threads_) < std::min<int64_t>(helpers, job.runs - 1)) threads_.emplace_back([this] { serve(); });
    job_ = job;
    unfinished_ = job.runs;
    untaken_ = job.runs;
    posted_.wake(job.runs - 1);
    take_runs();
    finished_.wait_until([this] { return unfinished_ == 0; });
    if (has_failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void serve() {
    while (!is_ending_) {
      posted_.wait_until([this] { return untaken_ > 0 || is_ending_; });
      take_runs();
    }
  }

  /// A thread reads the job only while it holds a run, and the job cannot end before that run does.
  void take_runs() {
    for (int64_t left = untaken_--; left > 0; left = untaken_--) {
      const int64_t first = (job_.runs - left) * job_.grain;
      try {
        job_.run(job_.work, first, std::min(first + job_.grain, job_.items));
      } catch (...) {
        if (!has_failed_.exchange(true)) failure_ = std::current_exception();
      }
      if (--unfinished_ == 0) finished_.wake(1);
    }
  }

  Job job_{};
  alignas(64) std::atomic<int64_t> untaken_ = 0;
  alignas(64) std::atomic<int64_t> unfinished_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::atomic<bool> is_ending_ = false;
  std::exception_ptr failure_;
  Signal posted_;
  Signal finished_;
  std::vector<std::jthread> threads_;  // last, so that they end first
};

ThreadPool::ThreadPool(int threads) : threads_(threads) {}
ThreadPool::~ThreadPool() = default;

void ThreadPool::share_out(int64_t items, int64_t grain, Run run, const void* work) {
  if (threads_ > 1 && items > grain) {
    if (!workers_) workers_ = std::make_unique<Workers>();
    return workers_->share_out({items, grain, (items + grain - 1) / grain, run, work}, threads_ - 1);
  }
  for (int64_t first = 0; first < items; first += grain) run(work, first, std::min(first + grain, items));
}

}  // namespace spindrift::kernels::cpu

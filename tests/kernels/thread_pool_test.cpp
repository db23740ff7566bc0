#include "kernels/device/cpu/thread_pool.h"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

namespace spindrift::kernels::cpu {
namespace {

TEST(Threads, TakeEachItemOnceInEveryCall) {
  for (const int threads : {1, 2, 9}) {
    ThreadPool pool(threads);
    for (int items = 0; items < 300; ++items) {
      std::vector<int> visits(items);
      pool.for_each(items, [&](int64_t item) { ++visits[item]; });
      ASSERT_THAT(visits, testing::Each(1)) << threads;
    }
  }
}

TEST(Threads, PassOnAFailureAndStayUsable) {
  ThreadPool pool(3);
  const auto fail_once = [](int64_t item) {
    if (item == 50) throw std::runtime_error("failed");
  };
  EXPECT_THROW(pool.for_each(100, fail_once), std::runtime_error);
  std::atomic<int64_t> total = 0;
  pool.for_each(100, [&](int64_t item) { total += item; });
  EXPECT_EQ(total, 4950);
}

TEST(Threads, LeaveNoShareToOneThatIsHeldUp) {
  ThreadPool pool(2);
  std::atomic<int> done = 0;
  pool.for_each(100, [&](int64_t item) {
    while (item == 0 && done < 99) std::this_thread::yield();
    ++done;
  });
  EXPECT_EQ(done, 100);
}

}  // namespace
}  // namespace spindrift::kernels::cpu

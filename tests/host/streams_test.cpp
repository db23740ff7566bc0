// What only a GPU has: the caller's streams, and graphs captured from them.

#include <future>

#include "tests/host/busy_scene.h"
#include "tests/host/on_host.h"

#if SPINDRIFT_HAS_CUDA

namespace spindrift::tests {
namespace {

using kernels::cuda::check;

class GpuStreams : public testing::Test {
 protected:
  void SetUp() override {
    if (!why_no_gpu().empty()) GTEST_SKIP() << why_no_gpu();
  }

  static std::shared_ptr<CUstream_st> make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    return {stream, &cudaStreamDestroy};
  }

  static Simulation start(cudaStream_t stream) {
    return Simulation(busy_scene(), {.device = DeviceKind::cuda, .stream = stream});
  }

  static void play(Simulation& simulation, int frames) {
    for (int frame = 0; frame < frames; ++frame)
      simulation.advance_to(simulation.time_after(1), {simulation.own_frame_memory()});
  }

  static uint64_t hash_after(int steps) {
    Simulation simulation(busy_scene(), {.device = DeviceKind::cpu});
    simulation.advance_to(simulation.time_after(steps));
    return simulation.hash();
  }
};

/// Holds a stream up until it is opened, or gives up after some seconds.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    const auto hold = [](void* future) { static_cast<std::future<void>*>(future)->wait_for(std::chrono::seconds(10)); };
    check(cudaLaunchHostFunc(stream, hold, &opened_), "hold a stream");
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    open_.set_value();
    cudaStreamSynchronize(stream_);
  }

  bool holds() const { return cudaStreamQuery(stream_) == cudaErrorNotReady; }

 private:
  cudaStream_t stream_;
  std::promise<void> open_;
  std::future<void> opened_ = open_.get_future();
};

TEST_F(GpuStreams, FramesDoNotWaitAndOneStreamDoesNotHoldUpAnother) {
  const auto first_stream = make_stream();
  const auto second_stream = make_stream();
  Simulation first = start(first_stream.get());
  Simulation second = start(second_stream.get());
  play(first, 10);
  play(second, 10);
  {
    const Gate gate(first_stream.get());
    play(first, 5);
    play(second, 50);
    second.wait();
    EXPECT_TRUE(gate.holds());
  }
  EXPECT_EQ(first.hash(), hash_after(15));
  EXPECT_EQ(second.hash(), hash_after(60));
}

TEST_F(GpuStreams, TimeAdvancesWhenACapturedFrameIsReplayed) {
  const auto stream = make_stream();
  Simulation simulation = start(stream.get());
  const FrameTarget target{simulation.own_frame_memory()};
  simulation.advance_to(0, target);

  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "begin a graph");
  EXPECT_THAT(input_error_of([&] { simulation.advance_to(1); }), testing::HasSubstr("capture enqueue_step"));
  simulation.enqueue_step(target);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream.get(), &graph), "end a graph");
  cudaGraphExec_t frame = nullptr;
  check(cudaGraphInstantiate(&frame, graph, 0), "prepare a graph");

  for (const int steps : {30, 60}) {
    for (int replay = 0; replay < 30; ++replay) check(cudaGraphLaunch(frame, stream.get()), "launch a graph");
    EXPECT_EQ(simulation.hash(), hash_after(steps));
    EXPECT_EQ(simulation.time(), steps / simulation.scene().simulation.steps_per_second);
  }
  cudaGraphExecDestroy(frame);
  cudaGraphDestroy(graph);
}

}  // namespace
}  // namespace spindrift::tests

#endif

// A steady frame allocates nothing, on the device or the host, and never waits.

#include "host/simulation/depth_sorter.h"
#include "host/simulation/meshes.h"
#include "host/simulation/scheduler.h"
#include "kernels/device/cpu/thread_pool.h"
#include "tests/host/busy_scene.h"
#include "tests/host/on_host.h"

namespace {
thread_local int64_t host_allocations = 0;
}  // namespace

// These take the place of the standard ones throughout the tests.
void* operator new(size_t bytes) {
  ++host_allocations;
  void* memory = std::malloc(std::max<size_t>(bytes, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++host_allocations;
  return std::malloc(std::max<size_t>(bytes, 1));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace spindrift::tests {
namespace {

/// The CPU, counting the calls that may wait on a GPU. An upload is one, since its source is not pinned.
class WatchedDevice final : public kernels::Device {
 public:
  WatchedDevice() { cpu_ = {1, kernels::widest_vector_bits(), &pool_}; }

  std::string description() const override { return real_->description(); }
  size_t free_bytes() const override { return real_->free_bytes(); }
  void upload(void* to, const void* from, size_t bytes) override { wait(), copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { wait(), copy(to, from, bytes); }
  void copy(void* to, const void* from, size_t bytes) override { real_->copy(to, from, bytes); }
  void fill(void* to, uint8_t value, size_t bytes) override { real_->fill(to, value, bytes); }
  void wait() override { ++waits; }
  void scan(uint32_t* values, int64_t count) override { real_->scan(values, count); }
  int sort(const kernels::SortArrays& arrays, int64_t count, int bits) override {
    return real_->sort(arrays, count, bits);
  }
  size_t sort_scratch_bytes(int64_t count) override { return real_->sort_scratch_bytes(count); }
  void mark(size_t /*number*/) override {}
  double milliseconds_between(size_t /*first*/, size_t /*second*/) override { return wait(), 0; }

  int waits = 0;

 private:
  kernels::Buffer<void> allocate_bytes(size_t bytes) override { return real_->allocate<std::byte>(bytes); }

  kernels::cpu::ThreadPool pool_{1};
  std::unique_ptr<Device> real_ = kernels::open_cpu(1);
};

/// It has sub-emitters, contacts, shedding, every kind of snow, a sort, a handle, bursts to fire and events.
Scene scene_with_everything() {
  Scene scene = parse_scene(R"(
    emitter = [
      { name = "flakes", rate = 500, lifetime = 0.3, position = [0, 1, 0], velocity = [0, -4, 0], spread = 40 },
      { name = "puffs", parent.emitter = "flakes", lifetime = 0.1 },
      { name = "grains", rate = 100, lifetime = 0.3, shape.type = "box", contacts.radius = 0.02 },
      { name = "scraps", rate = 500, lifetime = 0.3, shape = { type = "shed", mesh = "prey" } }]
    force = [{ type = "gravity" }, { type = "noise" }]
    mesh = [
      { name = "ground", primitive = "plane", snow = { shelter = true, settle.emitters = ["flakes"], detail = 0.2 } },
      { name = "prey", primitive = "cube", position.keys = [[0, [0, 3, 0]], [9, [1, 3, 0]]], black_hole.tear = 0.5 }])");
  scene.handle_for(scene.emitters[0].position);
  scene.emitters[0].capacity = 1000;
  scene.emitters[0].reports.emplace();
  return scene;
}

class SteadyFrame : public OnEachDevice {};
ON_EACH_DEVICE(SteadyFrame);

TEST_P(SteadyFrame, AllocatesNothing) {
  const Scene replayed = busy_scene();  // by the simulation's own graph
  for (const Scene& scene : {scene_with_everything(), replayed}) {
    HostVisible memory(GetParam());
    Simulation simulation(scene, memory.options());
    const FrameTarget target{simulation.own_frame_memory()};
    const auto play = [&] {
      for (int frame = 0; frame < 40; ++frame) {
        if (!scene.handles.empty()) {
          simulation.move({0}, {frame / 100.0, 1, 0});
          EXPECT_TRUE(simulation.fire("flakes", 3));
        }
        simulation.advance_to(frame % 8 == 7 ? simulation.time() + 0.01 : simulation.time_after(1), target);
        simulation.particles(scene.emitters[0].name);
        simulation.count_alive(scene.emitters[0].name);
      }
    };
    play();
    const auto allocations = [&] {
      return std::pair(memory.allocations, is_emulated() ? 0 : host_allocations);  // an emulator makes its own
    };
    const auto before = allocations();
    play();
    EXPECT_EQ(allocations(), before);
    EXPECT_GT(simulation.census().total.alive, 0);
  }
}

// streams_test.cpp shows the same of a real GPU.
TEST(SteadyFrames, NeverWait) {
  Scene scene = scene_with_everything();
  load_meshes(scene);
  Layout layout(scene, /*may_grow=*/false);
  WatchedDevice device;
  Stages stages(device);
  Emitters emitters(device, stages, scene, layout, [](size_t /*emitter*/, size_t /*bytes*/) {});
  Scheduler scheduler(emitters, scene, layout);
  Meshes meshes(emitters);
  DepthSorter sorter(emitters, [](size_t /*bytes*/) {});
  const FrameLayout& frame_layout = emitters.batches().frame;
  const auto memory = device.allocate<std::byte>(frame_layout.bytes);
  const FrameTarget target{{memory.get(), frame_layout.bytes}};
  const auto output = [&] { return PassOutput{sorter.unsorted(), sorter.ranks()}; };
  output();
  emitters.is_viewed[2] = true;

  device.waits = 0;
  for (int frame = 1; frame <= 40; ++frame) {
    scheduler.handles().move({0}, {frame / 100.0, 1, 0});
    scheduler.advance_to(frame * kernels::kTicksPerStep * 3 / 4, output);
    sorter.deliver(frame_layout.sprites, target);
    meshes.write_frame(frame / 80.0, target);
    EXPECT_TRUE(scheduler.fire(0, 3));
  }
  EXPECT_EQ(device.waits, 0);
  EXPECT_GT(emitters.landings.totals()[0], 0);
  EXPECT_GT(device.waits, 0);
}

}  // namespace
}  // namespace spindrift::tests

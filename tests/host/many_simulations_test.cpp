#include <malloc.h>

#include "host/device/devices.h"
#include "tests/host/busy_scene.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

class ManySimulations : public OnEachDevice {};
ON_EACH_DEVICE(ManySimulations);

TEST_P(ManySimulations, AThousandComeAndGoWithNoLeak) {
  const Scene scene = parse_scene("emitter = [{ name = 'a', rate = 100, lifetime = 0.1 }, { parent.emitter = 'a' }]");
  const auto device = open_device(options());
  const auto host_bytes = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const uint64_t wanted = run(scene, 0.2).hash();
  const double host_before = host_bytes();
  const auto device_before = static_cast<double>(device->free_bytes());
  for (int round = 0; round < 1000; ++round) {
    Simulation simulation(scene, options());
    simulation.advance_to(0.2);
    ASSERT_EQ(simulation.hash(), wanted);
  }
  // One simulation holds over 100 kB. A GPU's driver keeps some memory of its own.
  EXPECT_LT(host_bytes() - host_before, device->is_cuda() ? 16e6 : 16e3);
  if (device->is_cuda()) {
    EXPECT_LT(device_before - static_cast<double>(device->free_bytes()), 16e6);
  }
}

TEST_P(ManySimulations, ALongRunKeepsItsMemoryFlatAndEndsWhereAJumpDoes) {
  const Scene scene = parse_scene("emitter = [{ name = 'a', rate = 100, lifetime = 0.1 }, { parent.emitter = 'a' }]");
  Simulation simulation(scene, options());
  const FrameTarget target{simulation.own_frame_memory()};
  const auto bytes_after = [&](int steps) {
    for (int step = 0; step < steps; ++step) simulation.advance_to(simulation.time_after(1), target);
    simulation.wait();
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  const double before = bytes_after(1000);
  EXPECT_LT(bytes_after(sized(50000, 2000)) - before, 16e3);
  EXPECT_EQ(simulation.hash(), run(scene, simulation.time()).hash());
}

TEST_P(ManySimulations, TwoAtOnceDoNotDisturbEachOther) {
  const Scene fountain = load_scene("fountain", {"emitter.spray.rate=20000"});
  Simulation first = start(kBusyScene);
  Simulation second(fountain, options());
  for (int frame = 1; frame <= 50; ++frame) {
    first.advance_to(frame / 50.0);
    second.advance_to(frame / 25.0);
  }
  EXPECT_EQ(first.hash(), run(kBusyScene, 1).hash());
  EXPECT_EQ(second.hash(), run(fountain, 2).hash());
}

}  // namespace
}  // namespace spindrift::tests

// A force of the caller's own, on the CPU.

#include <iostream>

#include "updraught.h"

int main() try {
  spindrift::Simulation simulation(spindrift::load_scene("fountain", {"emitter.spray.rate=1e5"}),
                                   {.device = spindrift::DeviceKind::cpu});
  const spindrift::ParticleView spray = simulation.particles("spray");
  const Updraught updraught{spray, 1 / 60.0F};
  for (int frame = 0; frame < 120; ++frame) {
    simulation.advance_to(simulation.time_after(1));
    for (int64_t slot = 0; slot < spray.slots(); ++slot) updraught(slot);
  }

  int64_t aloft = 0;
  for (int64_t slot = 0; slot < spray.slots(); ++slot) aloft += IsAloft{spray}(slot) ? 1 : 0;
  std::cout << aloft << " of " << *simulation.count_alive("spray") << " particles are aloft\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

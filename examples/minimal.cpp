// Runs a built-in scene for two seconds, on the GPU if there is one.

#include <spindrift/spindrift.h>

#include <iostream>

int main() try {
  spindrift::Simulation simulation(spindrift::load_scene("fountain"));
  simulation.advance_to(2.0);
  std::cout << simulation.census().total.alive << " particles on " << simulation.device_name() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

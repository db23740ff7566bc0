// Prints the hash of a built-in scene that has a mesh, as `spindrift simulate campfire --time 0.5` does.

#include <cinttypes>
#include <cstdio>

#include "spindrift/simulation.h"

int main() try {
  spindrift::Simulation simulation(spindrift::load_scene("campfire"));
  simulation.advance_to(0.5);
  std::printf("%016" PRIx64 "\n", simulation.hash());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

#include "effect.h"

#include "spindrift/simulation.h"

uint64_t hash_of_campfire() {
  spindrift::Simulation simulation(spindrift::load_scene("campfire"));
  simulation.advance_to(0.5);
  return simulation.hash();
}

// Prints the hash of a built-in scene that has a mesh, as `spindrift simulate campfire --time 0.5` does.

#include <cinttypes>
#include <cstdio>
#include <exception>

#include "effect.h"

int main() try { std::printf("%016" PRIx64 "\n", hash_of_campfire()); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

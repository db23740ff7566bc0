// Each line of the input is a `--set` for one scene.

#include <sstream>

#include "tests/fuzz/exercise.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  return spindrift::fuzz::mutate_text(data, size, max_size, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {
  std::istringstream lines(std::string(data, size));
  std::vector<std::string> settings;
  for (std::string line; std::getline(lines, line);) settings.push_back(line);
  spindrift::fuzz::exercise(spindrift::load_scene("looks.toml", settings));
  return 0;
} catch (const spindrift::InputError&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming)

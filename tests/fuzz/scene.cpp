// The input is a scene file.

#include "tests/fuzz/exercise.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  return spindrift::fuzz::mutate_text(data, size, max_size, seed);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {
  spindrift::fuzz::exercise(spindrift::parse_scene({data, size}));
  return 0;
} catch (const spindrift::InputError&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming)

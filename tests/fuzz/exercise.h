// What the fuzzers share. They run in the folder of the seed scenes. An InputError is a right answer, and any other
// exception ends the run.
#pragma once

#include "spindrift/simulation.h"

namespace spindrift::fuzz {

/// A file of this process's own, in memory.
const std::filesystem::path& scratch_file();

/// Steps, reads and draws a simulation, and checks that its checkpoint brings back the same state.
void exercise(Simulation& simulation);
/// The same for a valid scene, if it is small enough to be quick.
void exercise(Scene scene);

/// libFuzzer's own changes, or else an extreme in place of one of the text's numbers.
size_t mutate_text(uint8_t* data, size_t size, size_t max_size, unsigned seed);

}  // namespace spindrift::fuzz

// The input is a list of changes to a true checkpoint. Its checksum is then put right, or no change would get past it.

#include <zlib.h>

#include <cstring>
#include <fstream>

#include "host/scene/input_file.h"
#include "tests/fuzz/exercise.h"

namespace spindrift::fuzz {
namespace {

struct Subject {
  explicit Subject(const char* scene) : simulation(load_scene(scene), {.device = DeviceKind::cpu, .threads = 1}) {
    simulation.advance_to(0.5);
    simulation.save_state(scratch_file());
    saved = read_file(scratch_file(), 1 << 30);
  }

  Simulation simulation;
  std::string saved;
};

/// Each change is two bytes of place, and one to put there. A byte left over cuts the end off.
std::string changed(std::string bytes, std::span<const uint8_t> changes) {
  constexpr size_t kChecksum = 12;
  constexpr size_t kContents = 24;
  for (; changes.size() >= 3; changes = changes.subspan(3))
    bytes[(changes[0] | changes[1] << 8) % bytes.size()] = changes[2];
  if (changes.size() == 2) bytes.resize(bytes.size() - changes[0]);
  const uint64_t length = bytes.size() - kContents;
  const uint32_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[kContents]), length);
  std::memcpy(&bytes[kChecksum], &checksum, sizeof(checksum));
  std::memcpy(&bytes[kChecksum + sizeof(checksum)], &length, sizeof(length));
  return bytes;
}

void try_changes(std::span<const uint8_t> input) try {
  static std::array subjects{Subject("sub_emitters.toml"), Subject("touching.toml")};
  Subject& subject = subjects[input.front() % subjects.size()];
  std::ofstream(scratch_file(), std::ios::binary) << changed(subject.saved, input.subspan(1));
  subject.simulation.load_state(scratch_file());
  exercise(subject.simulation);
} catch (const InputError&) {
  return;
}

}  // namespace
}  // namespace spindrift::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
  if (size > 0) spindrift::fuzz::try_changes({data, size});
  return 0;
}

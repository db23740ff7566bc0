// The file that holds a checkpoint. docs/time.md gives its format. It says nothing of how a device stores
// particles, so that every later release can read it.
#pragma once

#include <cstdint>

#include "spindrift/error.h"
#include "spindrift/values.h"

namespace spindrift {

struct SavedParticle {
  int64_t id;
  int64_t birth;  // ticks
  vec3 position;
  vec3 velocity;
  uint32_t collisions;  // that sub-emitters have been born of
  uint32_t reserved = 0;
};

struct SavedEmitter {
  struct Totals {
    uint64_t children_born = 0;
    uint64_t dropped = 0;
    uint64_t events_past_limit = 0;
  };

  Totals totals;
  std::vector<SavedParticle> particles;  // in the order of id
};

struct SavedState {
  uint64_t fingerprint = 0;
  int64_t step = 0;
  bool has_totals = true;
  std::vector<SavedEmitter> emitters;  // in the order of name
  /// For each mesh that collects snow, in the scene's order: the flakes on each triangle.
  std::vector<std::vector<uint64_t>> landings;
  /// The hash of each geometry that particles feel. A file from before version 3 has none.
  std::vector<uint64_t> geometry{};
};

void write_state_file(const std::filesystem::path& file, const SavedState& state);

/// Throws InputError, with the reason, unless the file is whole, unaltered and of a known version.
SavedState read_state_file(const std::filesystem::path& file, size_t max_bytes);

InputError refuse_state_file(const std::filesystem::path& file, std::string_view reason);

}  // namespace spindrift

// A simulation's state as plain lists, which say nothing of how a device stores it.
#pragma once

#include <cstdint>

#include "spindrift/values.h"

namespace spindrift {

/// The attribute that counts a particle's collisions, for the sub-emitters that are born of them.
constexpr const char* kCollisionCount = "collision count";

struct SavedParticle {
  int64_t id;
  int64_t birth;  // ticks
  vec3 position;
  vec3 velocity;
};

struct SavedEmitter {
  struct Totals {
    uint64_t born = 0;  // 0 where the scene's schedule says
    uint64_t dropped = 0;
    uint64_t events_past_limit = 0;
  };

  std::optional<Totals> totals;          // none after a jump
  std::vector<SavedParticle> particles;  // in the order of id
  /// The words of each particle in turn. An attribute that is missing has its default.
  std::map<std::string, std::vector<uint32_t>> attributes{};
};

struct SavedState {
  uint64_t fingerprint = 0;
  int64_t step = 0;
  std::vector<SavedEmitter> emitters;  // in the order of name
  /// For each mesh that collects snow, in the scene's order: the flakes on each triangle.
  std::vector<std::vector<uint64_t>> landings;
  /// The hash of each geometry that particles feel. A file from before version 3 has none.
  std::vector<uint64_t> geometry{};
  bool counts_shed_births = true;  // a file from before version 3 does not
};

}  // namespace spindrift

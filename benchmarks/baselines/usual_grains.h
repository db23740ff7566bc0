// The scene `grains` by the usual method: hash each grain to a cell of a fixed grid, radix-sort, reorder, and search
// 27 cells. Forces are summed as floats. The same kernels run on a GPU and on the CPU's threads.
#pragma once

#include <glm/glm.hpp>

#include <cmath>

#include "kernels/maths/portable.h"

namespace spindrift::baselines {

struct alignas(16) Padded {
  glm::vec3 value;
  float spare = 0;
};

/// The box is from -1 to 1, and a cell is one diameter wide.
struct UsualGrains {
  static constexpr uint32_t kEmpty = ~0U;

  int64_t count;
  int side;  // cells; a power of two
  float gravity;
  Padded* positions;
  Padded* velocities;
  Padded* sorted_positions;
  Padded* sorted_velocities;
  uint32_t* cells;
  uint32_t* grains;
  uint32_t* cell_starts;
  uint32_t* cell_ends;

  SPINDRIFT_PORTABLE glm::ivec3 cell_of(glm::vec3 position) const {
    return glm::ivec3((position + 1.0F) * (0.5F * static_cast<float>(side)));
  }
  SPINDRIFT_PORTABLE uint32_t hash_of(glm::ivec3 cell) const {
    return ((cell.z & (side - 1)) * side + (cell.y & (side - 1))) * side + (cell.x & (side - 1));
  }
};

struct HashGrains : UsualGrains {
  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    cells[item] = hash_of(cell_of(positions[item].value));
    grains[item] = static_cast<uint32_t>(item);
  }
};

struct ReorderGrains : UsualGrains {
  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const uint32_t cell = cells[item];
    if (item == 0 || cells[item - 1] != cell) cell_starts[cell] = static_cast<uint32_t>(item);
    if (item + 1 == count || cells[item + 1] != cell) cell_ends[cell] = static_cast<uint32_t>(item + 1);
    sorted_positions[item] = positions[grains[item]];
    sorted_velocities[item] = velocities[grains[item]];
  }
};

/// It integrates too, which saves the method a launch.
struct CollideGrains : UsualGrains {
  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    constexpr float kSeconds = 1.0F / 250;
    const float radius = 1 / static_cast<float>(side);
    glm::vec3 position = sorted_positions[item].value;
    glm::vec3 velocity = sorted_velocities[item].value;
    glm::vec3 acceleration(0, gravity, 0);
    const glm::ivec3 home = cell_of(position);
    for (int z = -1; z <= 1; ++z) {
      for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x)
          acceleration += from_cell(hash_of(home + glm::ivec3(x, y, z)), position, velocity, 2 * radius);
      }
    }
    velocity += acceleration * kSeconds;
    position += velocity * kSeconds;
    const auto confine = [wall = 1 - radius](float& place, float& speed) {
      if (fabsf(place) <= wall) return;
      place = copysignf(wall, place);
      speed *= -0.5F;
    };
    confine(position.x, velocity.x), confine(position.y, velocity.y), confine(position.z, velocity.z);
    positions[grains[item]] = {position};
    velocities[grains[item]] = {velocity};
  }

  SPINDRIFT_PORTABLE glm::vec3 from_cell(uint32_t cell, glm::vec3 position, glm::vec3 velocity, float diameter) const {
    glm::vec3 sum(0);
    if (cell_starts[cell] == kEmpty) return sum;
    for (uint32_t other = cell_starts[cell], end = cell_ends[cell]; other < end; ++other) {
      const glm::vec3 offset = sorted_positions[other].value - position;
      const float squared = glm::dot(offset, offset);
      if (squared >= diameter * diameter || squared == 0) continue;
      const float distance = sqrtf(squared);
      const glm::vec3 normal = offset * (1 / distance);
      const glm::vec3 relative = sorted_velocities[other].value - velocity;
      sum += normal * (-15625 * (diameter - distance) - 25 * glm::dot(relative, normal)) + 30.0F * relative;
    }
    return sum;
  }
};

}  // namespace spindrift::baselines

// Finds what a mesh's vertices have in common, in time proportional to their number.
#pragma once

#include <bit>
#include <span>

#include "kernels/maths/random.h"
#include "spindrift/geometry.h"

namespace spindrift {

/// For each item, the first whose `key_of` is the same. A key is a struct of floats.
template <class KeyOf>
std::vector<uint32_t> first_equals(size_t count, KeyOf key_of) {
  const auto floats_of = [&](size_t item) {
    return std::bit_cast<std::array<float, sizeof(key_of(0)) / sizeof(float)>>(key_of(item));
  };
  constexpr uint32_t kEmpty = ~0U;
  std::vector<uint32_t> table(std::bit_ceil(2 * count + 1), kEmpty);
  std::vector<uint32_t> firsts(count);
  for (uint32_t item = 0; item < count; ++item) {
    const auto key = floats_of(item);
    uint64_t hash = 0;
    // Adding 0 gives -0 the bits of the 0 that it equals.
    for (const float part : key) hash = kernels::scramble(hash + std::bit_cast<uint32_t>(part + 0.0F));
    size_t slot = hash & (table.size() - 1);
    while (table[slot] != kEmpty && floats_of(table[slot]) != key) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == kEmpty) table[slot] = item;
    firsts[item] = table[slot];
  }
  return firsts;
}

/// The corners of triangles, grouped by the position that they share. Corner c is of triangle c / 3.
class CornersByPosition {
 public:
  explicit CornersByPosition(const Geometry& geometry);

  /// The first vertex at a position has all its corners, and the others have none.
  std::span<uint32_t> at(size_t vertex) {
    return std::span(corners_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> corners_;
};

/// The vertex at a corner, or the one that is `onward` corners further round its triangle.
inline uint32_t vertex_at(const Geometry& geometry, uint32_t corner, uint32_t onward = 0) {
  return geometry.triangles[corner / 3][static_cast<int>((corner + onward) % 3)];
}

/// Joins identical vertices and drops those that no triangle uses. The rest keep their order.
void weld(Geometry& geometry);

/// Gives a normal to each vertex that has none, splitting it where faces meet more sharply than this cosine.
void add_missing_normals(Geometry& geometry, float crease_cosine);

}  // namespace spindrift

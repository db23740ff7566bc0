#include "host/collisions/collider_tree.h"

#include <glm/glm.hpp>

#include <algorithm>

#include "host/geometry/box_trees.h"

namespace spindrift {
namespace {

using kernels::Box;

constexpr size_t kLeastInTree = 12;

/// The most that its components can change in one step, added up. It is infinite if two keys are at one time.
double fastest_change(const Animated<vec3>& track, double step_seconds) {
  double fastest = 0;
  for (size_t index = 1; index < track.keys.size(); ++index) {
    const glm::dvec3 change = glm::abs(glm::dvec3(track.keys[index].value) - glm::dvec3(track.keys[index - 1].value));
    if (change != glm::dvec3(0))
      fastest = std::max(fastest, (change.x + change.y + change.z) / (track.keys[index].at - track.keys[index - 1].at));
  }
  // An angle that has grown large is rounded coarsely, which adds to its rate.
  double largest = 0;
  for (const auto& key : track.keys) largest = std::max(largest, glm::length(glm::dvec3(key.value)));
  return fastest * step_seconds + largest * 0x1p-20;
}

}  // namespace

ColliderSpan span_of(const Collider& keys, const kernels::ColliderSource& lowered, double step_seconds) {
  if (!lowered.path.animated()) return {lowered.over(0, 1).bounds, 0};
  const auto travel = static_cast<float>(fastest_change(keys.position, step_seconds));
  const auto radians = static_cast<float>(glm::radians(fastest_change(keys.rotation, step_seconds)));
  // One that spins faster would widen the search for all.
  if (keys.position.handle >= 0 || keys.rotation.handle >= 0 || radians > 2) return {Box::everything(), 0};
  Box path = keys.position.keys.empty() ? Box::at(keys.position.value) : Box::empty();
  for (const auto& key : keys.position.keys) path = path.joined(Box::at(key.value));
  return {path.grown(lowered.reach() + travel).with_rounding(), kernels::ColliderSource::bend_for(radians)};
}

const kernels::ColliderTree* upload_collider_tree(Arena& arena, std::span<const ColliderSpan> colliders) {
  const auto is_bounded = [](const ColliderSpan& collider) { return collider.bounds.span() < kernels::kInfinity; };
  if (std::cmp_less(std::ranges::count_if(colliders, is_bounded), kLeastInTree)) return nullptr;
  float bend = 0;
  Box all = Box::empty();
  for (const ColliderSpan& collider : colliders) {
    if (!is_bounded(collider)) continue;
    bend = std::max(bend, collider.bend);
    all = all.joined(collider.bounds);
  }
  std::vector<vec3> centres;
  centres.reserve(colliders.size());
  // The endless ones go in one corner, so that few nodes have them.
  for (const ColliderSpan& collider : colliders)
    centres.push_back(is_bounded(collider) ? collider.bounds.low / 2.0F + collider.bounds.high / 2.0F : all.low);
  const BuiltBoxTree tree(centres, [&](uint32_t index) {
    return is_bounded(colliders[index]) ? colliders[index].bounds : Box::everything();
  });
  return arena.upload<kernels::ColliderTree>({{tree.upload(arena), arena.upload(tree.order).data, bend}}).data;
}

size_t collider_tree_bytes(size_t colliders) {
  return colliders < kLeastInTree ? 0 : BuiltBoxTree::box_bytes_for(colliders) + colliders * sizeof(uint32_t);
}

}  // namespace spindrift

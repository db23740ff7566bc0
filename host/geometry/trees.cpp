#include "host/geometry/trees.h"

#include <glm/geometric.hpp>

#include <algorithm>

namespace spindrift {
namespace {

using kernels::Triangle;
using kernels::TriangleTree;
using Box = TriangleTree::Box;

constexpr size_t kMostInLeaf = 4;
constexpr Box kEmpty{vec3(kernels::kInfinity), vec3(-kernels::kInfinity)};

Box joined(const Box& a, const Box& b) {
  return {a.low.with(b.low, kernels::lesser<float>), a.high.with(b.high, kernels::greater<float>)};
}

int depth_for(size_t triangles) { return std::bit_width((std::max<size_t>(triangles, 1) - 1) / kMostInLeaf); }

std::vector<Triangle> triangles_of(const Geometry& geometry, vec3 scale) {
  std::vector<Triangle> triangles;
  triangles.reserve(geometry.triangles.size());
  for (uint32_t number = 0; number < geometry.triangles.size(); ++number) {
    const glm::uvec3 corners = facet_corners(geometry.triangles[number], scale);
    const auto corner = [&](int index) { return geometry.vertices[corners[index]].position * scale; };
    const glm::dvec3 first = corner(0);
    const glm::dvec3 across = glm::cross(glm::dvec3(corner(1)) - first, glm::dvec3(corner(2)) - first);
    if (across != glm::dvec3(0))
      triangles.push_back({corner(0), corner(1), corner(2), vec3(glm::normalize(across)), number});
  }
  return triangles;
}

/// Splits each node at the median of its longest side. Ties go by number, so every library builds the same tree.
void sort_into_leaves(std::vector<Triangle>& triangles, const TriangleTree& tree) {
  struct Entry {
    vec3 centre;
    uint32_t index;
  };
  std::vector<Entry> entries;
  entries.reserve(triangles.size());
  for (const Triangle& triangle : triangles)
    entries.push_back({triangle.a + triangle.b + triangle.c, static_cast<uint32_t>(entries.size())});
  for (uint32_t width = tree.leaves(); width >= 1; width /= 2) {
    for (uint32_t leaf = 0; leaf < tree.leaves(); leaf += width) {
      const auto from = [&](uint32_t onward) { return entries.begin() + tree.first_triangle_of(leaf + onward); };
      const std::span node(from(0), from(width));
      if (width == 1) {
        std::ranges::sort(node, {}, &Entry::index);
        continue;
      }
      Box box = kEmpty;
      for (const Entry& entry : node) box = joined(box, {entry.centre, entry.centre});
      const vec3 size = box.high - box.low;
      const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
      std::ranges::nth_element(from(0), from(width / 2), from(width), {},
                               [axis](const Entry& entry) { return std::pair(entry.centre[axis], entry.index); });
    }
  }
  std::vector<Triangle> sorted;
  sorted.reserve(triangles.size());
  for (const Entry& entry : entries) sorted.push_back(triangles[entry.index]);
  triangles = std::move(sorted);
}

Trees::Built build(Arena& arena, const Geometry& geometry, vec3 scale) {
  std::vector<Triangle> triangles = triangles_of(geometry, scale);
  TriangleTree tree{.count = static_cast<uint32_t>(triangles.size()), .depth = depth_for(triangles.size())};
  sort_into_leaves(triangles, tree);

  std::vector<Box> boxes(2 * tree.leaves(), triangles.empty() ? Box{} : kEmpty);
  for (uint32_t leaf = 0; leaf < tree.leaves(); ++leaf) {
    Box& box = boxes[tree.leaves() + leaf];
    for (uint32_t index = tree.first_triangle_of(leaf); index < tree.first_triangle_of(leaf + 1); ++index) {
      for (const vec3 corner : {triangles[index].a, triangles[index].b, triangles[index].c})
        box = joined(box, {corner, corner});
    }
  }
  for (size_t node = tree.leaves() - 1; node >= 1; --node) boxes[node] = joined(boxes[2 * node], boxes[2 * node + 1]);
  tree.reach = kernels::length(magnitudes(boxes[1].low).with(magnitudes(boxes[1].high), kernels::greater<float>));
  tree.boxes = arena.upload(boxes).data;
  tree.triangles = arena.upload(triangles).data;
  return {tree, boxes[1]};
}

}  // namespace

const Trees::Built& Trees::of(const Geometry& geometry, vec3 scale) {
  const std::tuple key(&geometry, scale.x, scale.y, scale.z);
  if (!built_.contains(key)) built_.emplace(key, build(arena_, geometry, scale));
  return built_.at(key);
}

size_t Trees::bytes_for(const Geometry& geometry) {
  const size_t triangles = geometry.triangles.size();
  return triangles * sizeof(Triangle) + (size_t{2} << depth_for(triangles)) * sizeof(Box);
}

}  // namespace spindrift

#include "host/geometry/drifts.h"

#include <algorithm>
#include <cmath>

#include "spindrift/animation.h"

namespace spindrift {
namespace {

constexpr int kSweeps = 12;  // on each level; an even number
/// A level with more than this share of the cells of the one before is not worth its sweeps.
constexpr double kMostCellsKept = 0.7;

/// Within 1e-6, and the same bits on every machine, which std::cbrt is not.
float cube_root(float value) {
  double root = 1;
  for (int round = 0; round < 24; ++round) root = std::sqrt(std::sqrt(root * value));
  return static_cast<float>(root);
}

/// The 5th percentile of the links' lengths.
float short_link(const SurfaceGraph& graph) {
  std::vector<float> lengths{kernels::kInfinity};
  for (size_t cell = 0; cell < graph.cells(); ++cell) {
    for (const uint32_t other : graph.neighbours[cell])
      lengths.push_back(kernels::length<float>(graph.centres[other] - graph.centres[cell]));
  }
  const auto twentieth = lengths.begin() + std::ssize(lengths) / 20;
  std::ranges::nth_element(lengths, twentieth);
  return std::max(*twentieth, 1e-12F);
}

}  // namespace

Drifts::Drifts(kernels::Device& device, const Mesh& mesh, const kernels::GatherLandings& gather)
    : device_(device),
      arena_(device),
      gather_(gather),
      deepest_(2 * largest_of(mesh.snow->depth)),
      vertices_(std::ssize(mesh.source.geometry->vertices)),
      depths_(arena_.allocate<float>(vertices_)) {
  SurfaceGraph graph = surface_graph_of(*mesh.source.geometry, mesh.scale.value);
  const Lists vertices = graph.members();
  std::vector<uint32_t> first_vertices(graph.cells());
  for (size_t cell = 0; cell < graph.cells(); ++cell) first_vertices[cell] = vertices[cell].front();
  gather_.first_vertices = arena_.upload(first_vertices).data;
  cells_of_vertices_ = arena_.upload(graph.cells_of_finer).data;

  // Cell widths double from level to level, and one of them equals a flake's width. Snow cannot slide between cells
  // that are wider than the drift is deep, so the levels stop there.
  const float flake_width = std::max(cube_root(mesh.snow->settle->volume), 1e-12F);
  const float first_width = short_link(graph);
  add_level(graph, 0, flake_width);
  float width = flake_width;
  while (width > 2 * first_width) width /= 2;
  // The coarsest cells are where a full drift is capped, so they are wider than a flake spreads.
  for (; width < std::max(deepest_, 12 * flake_width) && !graph.neighbours.entries.empty(); width *= 2) {
    if (width < first_width) continue;
    SurfaceGraph coarser = coarsened(graph, width);
    if (static_cast<double>(coarser.cells()) > kMostCellsKept * static_cast<double>(graph.cells())) continue;
    graph = std::move(coarser);
    add_level(graph, width, flake_width);
  }
  gather_.level = levels_.front();
}

size_t Drifts::bytes_for(const Geometry& geometry) {
  constexpr size_t kForCell = 4 * sizeof(uint32_t) + 3 * sizeof(float) + 2 * sizeof(kernels::DriftCell);
  const size_t links = 3 * geometry.triangles.size() + geometry.vertices.size();
  const size_t finest = geometry.vertices.size() * kForCell + links * sizeof(kernels::DriftLink);
  // The coarser levels are not known until they are built. Together they are seldom as large as the finest.
  return geometry.vertices.size() * 3 * sizeof(float) + 2 * finest;
}

void Drifts::add_level(const SurfaceGraph& graph, float width, float flake_width) {
  // A fine level can only repair slopes locally, so the coarse levels use a gentler slope to leave it some margin.
  const float repose = kernels::kRepose * (levels_.empty() ? 1 : 0.8F);
  const bool is_within_flake = width <= flake_width;
  std::vector<kernels::DriftLink> links;
  links.reserve(graph.neighbours.entries.size());
  for (size_t cell = 0; cell < graph.cells(); ++cell) {
    for (const uint32_t other : graph.neighbours[cell]) {
      const float length = kernels::length<float>(graph.centres[other] - graph.centres[cell]);
      const float reach = flake_width / std::max(length, flake_width);
      links.push_back({other, repose * length, is_within_flake ? reach * reach : 0});
    }
  }

  kernels::DriftLevel level{.cells = std::ssize(graph.centres),
                            .link_starts = arena_.upload(graph.neighbours.starts).data,
                            .links = arena_.upload(links).data,
                            .largest_bump = is_within_flake ? 0 : repose * width,
                            .areas = arena_.allocate<float>(graph.cells()),
                            .landed = arena_.allocate<float>(graph.cells()),
                            .bumps = arena_.allocate<float>(graph.cells()),
                            .settled = arena_.allocate<kernels::DriftCell>(graph.cells()),
                            .spare = arena_.allocate<kernels::DriftCell>(graph.cells())};
  if (!levels_.empty()) {
    const Lists children = graph.members();
    level.child_starts = arena_.upload(children.starts).data;
    level.children = arena_.upload(children.entries).data;
    levels_.back().parents = arena_.upload(graph.cells_of_finer).data;
  }
  levels_.push_back(level);
}

void Drifts::update(const MeshPose& pose) {
  gather_.scale = pose.placement.scale;
  gather_.direction = pose.placement.rotation.turn_back(pose.snow.direction);
  device_.for_each(levels_.front().cells, gather_);
  for (size_t index = 1; index < levels_.size(); ++index)
    device_.for_each(levels_[index].cells, kernels::CoarsenDrifts{levels_[index - 1], levels_[index]});

  kernels::DriftLevel coarser;
  for (auto finer = levels_.rbegin(); finer != levels_.rend(); coarser = *finer++) {
    kernels::DriftLevel level = *finer;
    device_.for_each(level.cells, kernels::RefineDrifts{level, coarser, deepest_});
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      device_.for_each(level.cells, kernels::SlideDrifts{level});
      std::swap(level.settled, level.spare);
    }
  }
  device_.for_each(vertices_, kernels::ScatterDrifts{levels_.front().settled, cells_of_vertices_, depths_});
}

}  // namespace spindrift

#include "host/geometry/deformer.h"

#include <algorithm>

#include "host/geometry/topology.h"
#include "host/scene/mesh_links.h"
#include "spindrift/animation.h"

namespace spindrift {
namespace {

using kernels::Fan;
using kernels::VectorPlanes;

/// The triangles round each vertex. Its whole fan is all those at its position, and within that its smooth
/// fan is those that also share its normal.
struct Adjacency {
  explicit Adjacency(const Geometry& geometry)
      : whole_fans(geometry.vertices.size()), smooth_fans(geometry.vertices.size()) {
    const auto normal_at = [&](uint32_t corner) {
      const vec3 normal = geometry.vertices[vertex_at(geometry, corner)].normal;
      return std::tuple(normal.x, normal.y, normal.z);
    };
    const auto assign = [&](std::vector<Fan>& fans, std::span<const uint32_t> corners) {
      const Fan fan{static_cast<uint32_t>(wedges.size()), static_cast<uint32_t>(wedges.size() + corners.size())};
      for (const uint32_t corner : corners) fans[vertex_at(geometry, corner)] = fan;
    };
    CornersByPosition by_position(geometry);
    wedges.reserve(3 * geometry.triangles.size());
    for (size_t vertex = 0; vertex < geometry.vertices.size(); ++vertex) {
      const std::span<uint32_t> corners = by_position.at(vertex);
      std::ranges::sort(corners, {}, [&](uint32_t corner) { return std::pair(normal_at(corner), corner); });
      assign(whole_fans, corners);
      for (auto first = corners.begin(); first != corners.end();) {
        const auto differs = [&](uint32_t corner) { return normal_at(corner) != normal_at(*first); };
        const auto end = std::find_if(first + 1, corners.end(), differs);
        assign(smooth_fans, {first, end});
        for (; first != end; ++first) {
          wedges.push_back({vertex_at(geometry, *first, 1), vertex_at(geometry, *first, 2)});
          wedge_triangles.push_back(*first / 3);
        }
      }
    }
  }

  std::vector<kernels::Wedge> wedges;
  std::vector<uint32_t> wedge_triangles;
  std::vector<Fan> whole_fans;
  std::vector<Fan> smooth_fans;
};

}  // namespace

Deformer::Deformer(kernels::Device& device, Stages& stages, const Mesh& mesh, const uint64_t* landings)
    : device_(device),
      stages_(stages),
      mesh_(mesh),
      vertices_(std::ssize(mesh.source.geometry->vertices)),
      arena_(device),
      rest_positions_(upload_planes(arena_, *mesh.source.geometry, &Vertex::position)),
      rest_normals_(upload_planes(arena_, *mesh.source.geometry, &Vertex::normal)),
      rest_facings_(allocate_planes()),
      finder_(arena_) {
  const Adjacency adjacency(*mesh.source.geometry);
  wedges_ = arena_.upload(adjacency.wedges).data;
  smooth_fans_ = arena_.upload(adjacency.smooth_fans).data;
  device_.for_each(vertices_, kernels::RecordFacings{{rest_positions_, smooth_fans_, wedges_}, rest_facings_});
  if (!mesh.snow) return;
  whole_fans_ = arena_.upload(adjacency.whole_fans).data;
  shared_normals_ = allocate_planes();
  if (has_snow_detail(mesh)) spare_ = allocate_planes();
  if (mesh.is_sheltered()) {
    swellings_ = arena_.allocate<float>(vertices_);
    open_rays_ = arena_.allocate<uint8_t>(vertices_);
    exposures_ = arena_.allocate<float>(vertices_);
  }
  if (landings != nullptr) {
    drifts_.emplace(device, mesh,
                    kernels::GatherLandings{.rest_positions = rest_positions_,
                                            .whole_fans = whole_fans_,
                                            .wedges = wedges_,
                                            .wedge_triangles = arena_.upload(adjacency.wedge_triangles).data,
                                            .landings = landings,
                                            .flake_volume = mesh.snow->settle->volume});
  }
}

VectorPlanes Deformer::allocate_planes() {
  const int64_t stride = VectorPlanes::stride_for(vertices_);
  return {arena_.allocate<float>(3 * stride), stride};
}

void Deformer::write_positions(const MeshPose& pose, VectorPlanes positions, std::span<const kernels::Roof> roofs) {
  if (!mesh_.snow) return deform<false>(pose, positions);
  if (std::exchange(scale_of_shared_normals_, pose.placement.scale) != pose.placement.scale) {
    stages_.run("share normals", [&] { share_normals(pose.placement); });
  }
  if (exposures_ != nullptr) cast_shelter(pose, roofs);
  if (drifts_) {
    stages_.run("drifts", [&] { drifts_->update(pose); });
    pose_of_reach_.reset();
  }
  deform<true>(pose, positions);
}

void Deformer::share_normals(const kernels::Placement& placement) {
  device_.for_each(vertices_, kernels::ShareNormals{rest_positions_, whole_fans_, wedges_, placement, shared_normals_});
  const float depth = largest_of(mesh_.snow->depth);
  if (spare_.words == nullptr || depth == 0) return;
  kernels::SmoothNormals smooth{edges_at(placement), depth, shared_normals_, spare_};
  for (int sweep = 0; sweep < kernels::kSnowEdgeSweeps; ++sweep, std::swap(smooth.from, smooth.to))
    device_.for_each(vertices_, smooth);
}

kernels::VertexEdges Deformer::edges_at(const kernels::Placement& placement) const {
  return {rest_positions_, whole_fans_, wedges_, placement.scale};
}

void Deformer::cast_shelter(const MeshPose& pose, std::span<const kernels::Roof> roofs) {
  std::swap(poses_of_shelter_, earlier_poses_of_shelter_);
  poses_of_shelter_.assign(1, {{pose.placement, {pose.snow.direction}, {}}, nullptr});
  for (const kernels::Roof& roof : roofs)
    poses_of_shelter_.emplace_back(MeshPose{roof.placement, {}, {}}, roof.tree.triangles);
  if (poses_of_shelter_ == earlier_poses_of_shelter_) return;
  stages_.run("shelter", [&] {
    device_.fill(open_rays_, 0xFF, vertices_);
    for (const kernels::Roof& roof : roofs) {
      device_.for_each(vertices_, kernels::CastShelter{rest_positions_, shared_normals_, pose.placement,
                                                       pose.snow.direction, roof, open_rays_});
    }
    device_.for_each(vertices_, kernels::MeasureExposure{open_rays_, exposures_});
    kernels::TaperSwelling taper{edges_at(pose.placement),
                                 shared_normals_,
                                 pose.placement.rotation.turn_back(pose.snow.direction),
                                 std::max(2 * largest_of(mesh_.snow->depth), kernels::kTiny),
                                 exposures_,
                                 spare_.words};
    for (int sweep = 0; sweep < kernels::kSnowEdgeSweeps; ++sweep) {
      device_.for_each(vertices_, taper);
      taper.from = std::exchange(taper.to, taper.to == swellings_ ? spare_.words : swellings_);
    }
  });
  pose_of_reach_.reset();
}

template <bool Snowed>
kernels::PlacedMesh<Snowed> Deformer::placed(const MeshPose& pose) const {
  return {rest_positions_,
          shared_normals_,
          pose.placement,
          pose.snow,
          exposures_,
          swellings_,
          drifts_ ? drifts_->depths() : nullptr};
}

template <bool Snowed>
void Deformer::deform(const MeshPose& pose, VectorPlanes positions) {
  const kernels::PlacedMesh<Snowed> mesh = placed<Snowed>(pose);
  if (!mesh_.black_hole) {
    return stages_.run("deform", [&] { device_.for_each(vertices_, kernels::PlaceVertices<Snowed>{mesh, positions}); });
  }
  const MeshPose without_control{pose.placement, pose.snow, {pose.hole.position}};
  if (std::exchange(pose_of_reach_, without_control) != without_control) {
    stages_.run("extremes", [&] { finder_.find(device_, mesh, vertices_, pose.hole.position); });
  }
  stages_.run("deform", [&] {
    device_.for_each(vertices_, kernels::PullVertices<Snowed>{mesh, pose.hole, finder_.reach(), positions});
  });
}

void Deformer::write_normals(const MeshPose& pose, VectorPlanes positions, VectorPlanes normals) {
  stages_.run("normals", [&] {
    device_.for_each(vertices_,
                     kernels::FollowSurface{
                         {positions, smooth_fans_, wedges_}, rest_facings_, rest_normals_, pose.placement, normals});
  });
}

void Deformer::write_marks(const MeshPose& pose, VectorPlanes marks) {
  const kernels::Reach* reach = mesh_.tears() ? finder_.reach() : nullptr;
  const float tear = mesh_.tears() ? *mesh_.black_hole->tear : 1;
  stages_.run("marks", [&] {
    if (mesh_.snow) {
      device_.for_each(vertices_,
                       kernels::MarkVertices<true>{placed<true>(pose), pose.hole, reach, tear, rest_normals_, marks});
    } else {
      device_.for_each(vertices_,
                       kernels::MarkVertices<false>{placed<false>(pose), pose.hole, reach, tear, rest_normals_, marks});
    }
  });
}

}  // namespace spindrift

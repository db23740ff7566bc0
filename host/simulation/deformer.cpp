#include "host/simulation/deformer.h"

#include <algorithm>

#include "host/assets/topology.h"
#include "kernels/meshes/deform.h"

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
        for (; first != end; ++first)
          wedges.push_back({vertex_at(geometry, *first, 1), vertex_at(geometry, *first, 2)});
      }
    }
  }

  std::vector<kernels::Wedge> wedges;
  std::vector<Fan> whole_fans;
  std::vector<Fan> smooth_fans;
};

}  // namespace

Deformer::Deformer(kernels::Device& device, Stages& stages, const Mesh& mesh)
    : device_(device),
      stages_(stages),
      mesh_(mesh),
      vertices_(std::ssize(mesh.source.geometry->vertices)),
      arena_(device),
      rest_positions_(upload_planes(&Vertex::position)),
      rest_normals_(upload_planes(&Vertex::normal)),
      rest_facings_(allocate_planes()),
      extremes_(arena_.allocate<kernels::Extremes>(1)),
      reach_(arena_.allocate<kernels::Reach>(1)) {
  const Adjacency adjacency(*mesh.source.geometry);
  wedges_ = arena_.upload(adjacency.wedges).data;
  smooth_fans_ = arena_.upload(adjacency.smooth_fans).data;
  device_.for_each(vertices_, kernels::RecordFacings{{rest_positions_, smooth_fans_, wedges_}, rest_facings_});
  if (!mesh.snow) return;
  whole_fans_ = arena_.upload(adjacency.whole_fans).data;
  shared_normals_ = allocate_planes();
}

size_t Deformer::bytes_for(const Mesh& mesh) {
  const Geometry& geometry = *mesh.source.geometry;
  const size_t for_vertex = 3 * sizeof(vec3) + sizeof(Fan) + (mesh.snow ? sizeof(vec3) + sizeof(Fan) : 0);
  return geometry.vertices.size() * for_vertex + geometry.triangles.size() * 3 * sizeof(kernels::Wedge);
}

VectorPlanes Deformer::allocate_planes() {
  const int64_t stride = VectorPlanes::stride_for(vertices_);
  return {arena_.allocate<float>(3 * stride), stride};
}

VectorPlanes Deformer::upload_planes(vec3 Vertex::* member) {
  const int64_t stride = VectorPlanes::stride_for(vertices_);
  std::vector<float> words(3 * stride);
  for (int64_t vertex = 0; vertex < vertices_; ++vertex) {
    VectorPlanes{words.data(), stride}.set(vertex, mesh_.source.geometry->vertices[vertex].*member);
  }
  return {arena_.upload_writable(words).data, stride};
}

void Deformer::write_positions(const MeshPose& pose, VectorPlanes positions) {
  if (!mesh_.snow) return deform<false>(pose, positions);
  if (std::exchange(scale_of_shared_normals_, pose.placement.scale) != pose.placement.scale) {
    stages_.run("share normals", [&] {
      device_.for_each(vertices_,
                       kernels::ShareNormals{rest_positions_, whole_fans_, wedges_, pose.placement, shared_normals_});
    });
  }
  deform<true>(pose, positions);
}

template <bool Snowed>
void Deformer::deform(const MeshPose& pose, VectorPlanes positions) {
  const kernels::PlacedMesh<Snowed> placed{rest_positions_, shared_normals_, pose.placement, pose.snow};
  if (!mesh_.black_hole) {
    return stages_.run("deform",
                       [&] { device_.for_each(vertices_, kernels::PlaceVertices<Snowed>{placed, positions}); });
  }
  const MeshPose without_control{pose.placement, pose.snow, {pose.hole.position}};
  if (std::exchange(pose_of_reach_, without_control) != without_control) {
    stages_.run("extremes", [&] {
      device_.reduce(vertices_, kernels::FindExtremes<Snowed>{placed, pose.hole.position}, extremes_);
      device_.for_each(1, kernels::MeasureReach<Snowed>{placed, extremes_, reach_});
    });
  }
  stages_.run("deform", [&] {
    device_.for_each(vertices_, kernels::PullVertices<Snowed>{placed, pose.hole, reach_, positions});
  });
}

void Deformer::write_normals(const MeshPose& pose, VectorPlanes positions, VectorPlanes normals) {
  stages_.run("normals", [&] {
    device_.for_each(vertices_,
                     kernels::FollowSurface{
                         {positions, smooth_fans_, wedges_}, rest_facings_, rest_normals_, pose.placement, normals});
  });
}

}  // namespace spindrift

#include "host/simulation/meshes.h"

#include "host/scene/tracks.h"

namespace spindrift {

using kernels::VectorPlanes;

Meshes::Meshes(Emitters& emitters)
    : device_(emitters.device),
      stages_(emitters.stages),
      scene_(emitters.scene),
      layout_(emitters.batches().frame),
      roofs_(scene_, emitters.trees) {
  for (const DeformedMesh& place : layout_.meshes)
    deformers_.try_emplace(place.mesh, device_, stages_, scene_.meshes[place.mesh],
                           emitters.landings.counts_of(place.mesh));
}

bool Meshes::changes_between(size_t mesh, double seconds, double other_seconds) const {
  const Mesh& keys = scene_.meshes.at(mesh);
  // Neither follows from the time alone: the caller can edit flakes, and a handle keeps no record of where it was.
  if (keys.collects_snow() || !scene_.handles.empty()) return true;
  return pose_of(keys, seconds) != pose_of(keys, other_seconds) ||
         (keys.is_sheltered() && roofs_.any_moves_between(seconds, other_seconds));
}

void Meshes::write_vertices(Deformer& deformer, size_t mesh, double seconds, VectorPlanes planes) {
  const MeshPose pose = pose_of(scene_.meshes[mesh], seconds);
  deformer.write_positions(pose, planes, roofs_.over(mesh));
  deformer.write_normals(pose, planes, {planes.words + 3 * planes.stride, planes.stride});
}

void Meshes::write_frame(double seconds, const FrameTarget& target) {
  roofs_.place(seconds);
  for (const DeformedMesh& place : layout_.meshes) {
    const Mesh& mesh = scene_.meshes[place.mesh];
    if (target.holds_time && !changes_between(place.mesh, *target.holds_time, seconds)) continue;
    Deformer& deformer = deformers_.at(place.mesh);
    auto* words = reinterpret_cast<float*>(&target.memory[place.first_byte]);
    write_vertices(deformer, place.mesh, seconds, {words, place.plane_floats});
    if (place.marked)
      deformer.write_marks(pose_of(mesh, seconds),
                           {words + DeformedMesh::kPlanes * place.plane_floats, place.plane_floats});
  }
}

uint64_t Meshes::hash(double seconds) {
  roofs_.place(seconds);
  uint64_t hash = 0;
  for (const DeformedMesh& place : layout_.meshes) {
    const Mesh& mesh = scene_.meshes[place.mesh];
    const auto words = device_.allocate<float>(3 * place.plane_floats);
    const VectorPlanes positions{words.get(), place.plane_floats};
    deformers_.at(place.mesh).write_positions(pose_of(mesh, seconds), positions, roofs_.over(place.mesh));
    hash += device_.sum(std::ssize(mesh.source.geometry->vertices),
                        kernels::HashVertices{positions, hash_text(0, mesh.name)});
  }
  return hash;
}

std::vector<Vertex> Meshes::read(size_t mesh, double seconds) {
  const Mesh& source = scene_.meshes.at(mesh);
  std::vector<Vertex> vertices = source.source.geometry->vertices;
  const int64_t stride = VectorPlanes::stride_for(std::ssize(vertices));
  const auto on_device = device_.allocate<float>(DeformedMesh::kPlanes * stride);
  std::optional<Deformer> rigid;
  roofs_.place(seconds);
  write_vertices(source.deforms() ? deformers_.at(mesh) : rigid.emplace(device_, stages_, source), mesh, seconds,
                 {on_device.get(), stride});
  std::vector<float> words = device_.read(on_device.get(), DeformedMesh::kPlanes * stride);
  for (int64_t index = 0; index < std::ssize(vertices); ++index) {
    vertices[index].position = VectorPlanes{words.data(), stride}[index];
    vertices[index].normal = VectorPlanes{words.data() + 3 * stride, stride}[index];
  }
  return vertices;
}

}  // namespace spindrift

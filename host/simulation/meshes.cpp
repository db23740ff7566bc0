#include "host/simulation/meshes.h"

#include "host/program/lower.h"
#include "kernels/meshes/deform.h"

namespace spindrift {

using kernels::VectorPlanes;

namespace {

void write_vertices(Deformer& deformer, const MeshPose& pose, float* words, int64_t stride) {
  deformer.write_positions(pose, {words, stride});
  deformer.write_normals(pose, {words, stride}, {words + 3 * stride, stride});
}

}  // namespace

Meshes::Meshes(kernels::Device& device, Stages& stages, const Scene& scene, const FrameLayout& layout)
    : device_(device), stages_(stages), scene_(scene), layout_(layout) {
  for (const DeformedMesh& place : layout.meshes) {
    deformers_.try_emplace(place.mesh, device, stages, scene.meshes[place.mesh]);
  }
}

void Meshes::write_frame(double seconds, const FrameTarget& target) {
  for (const DeformedMesh& place : layout_.meshes) {
    const Mesh& mesh = scene_.meshes[place.mesh];
    if (target.holds_time && !moves_between(mesh, *target.holds_time, seconds)) continue;
    write_vertices(deformers_.at(place.mesh), pose_of(mesh, seconds),
                   reinterpret_cast<float*>(&target.memory[place.first_byte]), place.plane_floats);
  }
}

uint64_t Meshes::hash(double seconds) {
  uint64_t hash = 0;
  for (const DeformedMesh& place : layout_.meshes) {
    const Mesh& mesh = scene_.meshes[place.mesh];
    const auto words = device_.allocate<float>(3 * place.plane_floats);
    const VectorPlanes positions{words.get(), place.plane_floats};
    deformers_.at(place.mesh).write_positions(pose_of(mesh, seconds), positions);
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
  write_vertices(source.deforms() ? deformers_.at(mesh) : rigid.emplace(device_, stages_, source),
                 pose_of(source, seconds), on_device.get(), stride);
  std::vector<float> words = device_.read(on_device.get(), DeformedMesh::kPlanes * stride);
  for (int64_t index = 0; index < std::ssize(vertices); ++index) {
    vertices[index].position = VectorPlanes{words.data(), stride}[index];
    vertices[index].normal = VectorPlanes{words.data() + 3 * stride, stride}[index];
  }
  return vertices;
}

}  // namespace spindrift

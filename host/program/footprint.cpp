// The memory that a scene needs, worked out before any of it is allocated.

#include <fmt/format.h>

#include <set>

#include "host/program/contact_model.h"
#include "host/program/layout.h"
#include "host/program/lower.h"
#include "host/program/trees.h"
#include "host/scene/mesh_links.h"
#include "host/simulation/drifts.h"
#include "kernels/meshes/normals.h"
#include "kernels/particles/chunk.h"
#include "kernels/particles/paint.h"
#include "spindrift/simulation.h"

namespace spindrift {
namespace {

using kernels::kChunkSize;

size_t deformer_bytes(const Mesh& mesh) {
  if (!mesh.deforms()) return 0;
  size_t for_vertex = 3 * sizeof(vec3) + sizeof(kernels::Fan);
  size_t for_triangle = 3 * sizeof(kernels::Wedge);
  if (mesh.snow) for_vertex += sizeof(vec3) + sizeof(kernels::Fan);
  if (mesh.is_sheltered()) for_vertex += sizeof(uint8_t) + 2 * sizeof(float);
  if (has_snow_detail(mesh)) for_vertex += sizeof(vec3);
  if (mesh.collects_snow()) for_triangle += 3 * sizeof(uint32_t) + sizeof(uint64_t);
  const Geometry& geometry = *mesh.source.geometry;
  return geometry.vertices.size() * for_vertex + geometry.triangles.size() * for_triangle +
         (mesh.collects_snow() ? Drifts::bytes_for(geometry) : 0);
}

/// Without the textures of a painted shape: they must be decoded to be counted, which only footprint_of() does.
size_t shape_bytes(const Scene& scene, const Emitter& emitter) {
  const auto shed = shed_mesh_of(scene, emitter);
  const auto* shape = std::get_if<MeshShape>(&emitter.shape.kind);
  if (!shed && shape == nullptr) return 0;
  const Geometry& geometry = *(shed ? scene.meshes[*shed].source : shape->source).geometry;
  if (!shed && is_cloud(*shape)) return geometry.vertices.size() * (sizeof(kernels::Spot) + sizeof(glm::vec4));
  const size_t for_facet =
      sizeof(kernels::MeshShape::Facet) + sizeof(double) + (is_painted(emitter) ? sizeof(kernels::Paint::Swatch) : 0);
  return geometry.triangles.size() * for_facet + (shed ? geometry.vertices.size() * sizeof(vec3) : 0);
}

size_t tree_bytes(const Scene& scene) {
  std::set<std::tuple<const Geometry*, float, float, float>> trees;
  for (const Obstacle& obstacle : obstacles_of(scene)) {
    if (const auto* mesh = std::get_if<MeshCollider>(&obstacle.collider.kind))
      trees.emplace(mesh->source.geometry.get(), mesh->scale.x, mesh->scale.y, mesh->scale.z);
  }
  const bool has_shelter = std::ranges::any_of(scene.meshes, &Mesh::is_sheltered);
  for (const Mesh& mesh : scene.meshes) {
    const vec3 scale = mesh.scale.value;
    if (has_shelter && is_roof(mesh)) trees.emplace(mesh.source.geometry.get(), scale.x, scale.y, scale.z);
  }
  size_t bytes = 0;
  for (const auto& tree : trees) bytes += Trees::bytes_for(*std::get<0>(tree));
  return bytes;
}

size_t grain_bytes(const Emitter& emitter, int64_t slots) {
  if (!emitter.contacts) return 0;
  // Two of position and velocity, the kick and the ticket.
  return slots * (5 * sizeof(kernels::Tagged) + 2 * sizeof(uint32_t)) +
         size_t{grid_for(*emitter.contacts, slots).entries} * sizeof(uint32_t);
}

size_t report_bytes(const Emitter& emitter, int64_t slots) {
  if (!emitter.reports) return 0;
  const Reports& reports = *emitter.reports;
  const int64_t entries = slots * ((reports.deaths ? 1 : 0) + (reports.collisions ? reports.collisions_in_step : 0));
  return entries * (sizeof(kernels::Tick) + sizeof(kernels::Particle)) + reports.capacity * sizeof(Event);
}

}  // namespace

void Layout::count_state_bytes(const Scene& scene) {
  state_bytes_ = tree_bytes(scene) + chunks * (sizeof(kernels::Chunk) + sizeof(kernels::ChunkHeader));
  for (const Mesh& mesh : scene.meshes) state_bytes_ += deformer_bytes(mesh);
  for (size_t index = 0; index < emitters.size(); ++index) {
    const Emitter& emitter = scene.emitters[index];
    const int64_t slots = int64_t{emitters[index].ring} * kChunkSize;
    state_bytes_ += events_of(index) * (sizeof(kernels::Tick) + sizeof(kernels::Particle)) +
                    shape_bytes(scene, emitter) + grain_bytes(emitter, slots) + report_bytes(emitter, slots);
  }
}

size_t Layout::drawing_bytes() const {
  const size_t sorting = frame.most_sorted_batches() * kChunkSize * 4 * sizeof(uint32_t);
  return frame.bytes + (sorting > 0 ? frame.record_bytes + sorting : 0);
}

KeyPath key_of_births(const Scene& scene, size_t index) {
  const Emitter& emitter = scene.emitters[index];
  if (emitter.parent) return emitter_key(index) / "parent";
  double in_bursts = 0;
  for (const Burst& burst : emitter.bursts) in_bursts += static_cast<double>(burst.count);
  return emitter_key(index) / (in_bursts > emitter.rate.value && emitter.rate.keys.empty() ? "bursts" : "rate");
}

void require_memory(const Scene& scene, const Layout& layout, size_t needed, size_t available,
                    std::string_view device) {
  if (needed <= available) return;
  const std::string problem =
      fmt::format("the scene needs {} of memory, and {} has {} free", describe_bytes(static_cast<double>(needed)),
                  device, describe_bytes(static_cast<double>(available)));
  if (layout.emitters.empty()) throw InputError(problem);
  const auto largest = std::ranges::max_element(layout.emitters, {}, &EmitterLayout::ring);
  throw key_error(scene, key_of_births(scene, largest - layout.emitters.begin()),
                  problem + "; lower this, or use --count");
}

std::string describe_bytes(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.3g} TB", bytes);
}

Footprint footprint_of(Scene scene) {
  load_meshes(scene);
  const Layout layout(scene);
  Footprint footprint{{}, {}, layout.state_bytes(), layout.drawing_bytes()};
  for (const EmitterLayout& emitter : layout.emitters) {
    footprint.slots.push_back(int64_t{emitter.ring} * kChunkSize);
    footprint.substeps.push_back(emitter.substeps);
  }
  for (size_t index = 0; index < scene.emitters.size(); ++index) footprint.state_bytes += texel_bytes(scene, index);
  return footprint;
}

}  // namespace spindrift

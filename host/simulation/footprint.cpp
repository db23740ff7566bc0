// The memory that a scene needs, worked out before any of it is allocated.

#include "host/simulation/footprint.h"

#include <fmt/format.h>

#include <set>

#include "host/emission/birth_parameters.h"
#include "host/emission/paint.h"
#include "host/geometry/drifts.h"
#include "host/geometry/trees.h"
#include "host/scene/mesh_links.h"
#include "host/steppers/batches.h"
#include "host/steppers/environments.h"
#include "kernels/emission/paint.h"
#include "kernels/geometry/normals.h"
#include "kernels/storage/particle.h"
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

/// With pools of these sizes.
size_t state_bytes(const Scene& scene, const Layout& layout, std::span<const int64_t> chunks) {
  // What a small emitter has in an arena: its tables, and the padding between them.
  constexpr size_t kEmitterBytes = 2 * sizeof(kernels::Emitter);
  size_t bytes = tree_bytes(scene) + Environments::bytes_for(scene, layout);
  for (const Mesh& mesh : scene.meshes) bytes += deformer_bytes(mesh);
  for (size_t index = 0; index < chunks.size(); ++index) {
    const Emitter& source = scene.emitters[index];
    const EmitterLayout& emitter = layout.emitters[index];
    bytes += kEmitterBytes + emitter.format.bytes_for(chunks[index]) + shape_bytes(scene, source);
    if (emitter.stepper != nullptr) bytes += emitter.stepper->bytes(source, chunks[index] * kChunkSize);
    if (source.reports) bytes += source.reports->capacity * sizeof(Event);
    if (!source.parent) continue;
    // A queue of collisions that grows has room for about one from each parent.
    const int64_t from_each =
        source.parent->on == Trigger::collision ? 1 : layout.events_from_each(index, kernels::kMaxPassSteps);
    const int64_t events =
        emitter.queue_grows ? chunks[emitter.parent] * kChunkSize * from_each : emitter.queue_capacity;
    bytes += events * sizeof(kernels::ParentEvent);
  }
  return bytes;
}

size_t drawing_bytes(const BatchLayout& layout) {
  const FrameLayout& frame = layout.frame;
  if (frame.most_sorted_batches() == 0) return frame.bytes;
  return frame.bytes + frame.record_bytes +
         (4 * frame.most_sorted_batches() + layout.rank_words * layout.batches) * sizeof(kernels::Column);
}

}  // namespace

size_t least_state_bytes(const Scene& scene, const Layout& layout) {
  std::vector<int64_t> chunks(layout.emitters.size());
  for (size_t index = 0; index < chunks.size(); ++index) chunks[index] = layout.emitters[index].chunks;
  return state_bytes(scene, layout, chunks);
}

std::optional<size_t> largest_emitter(const Layout& layout) {
  if (layout.emitters.empty()) return std::nullopt;
  return std::ranges::max_element(layout.emitters, {}, &EmitterLayout::chunks) - layout.emitters.begin();
}

void require_memory(const Scene& scene, std::optional<size_t> emitter, size_t bytes, const kernels::Device& device,
                    bool is_more) {
  const size_t available = device.free_bytes();
  if (bytes <= available) return;
  const std::string problem = fmt::format("the scene needs {}{} of memory, and {} has {} free",
                                          is_more ? "another " : "", describe_bytes(static_cast<double>(bytes)),
                                          device.description(), describe_bytes(static_cast<double>(available)));
  if (!emitter) throw InputError(problem);
  throw key_error(scene, key_of_births(scene, *emitter), problem + "; lower this, or use --count");
}

Footprint footprint_of(Scene scene, const Options& options) {
  load_meshes(scene);
  const Layout layout(scene, options.grows);
  Footprint footprint;
  std::vector<int64_t> chunks;
  for (size_t index = 0; index < layout.emitters.size(); ++index) {
    const EmitterLayout& emitter = layout.emitters[index];
    footprint.slots.push_back(chunks.emplace_back(layout.expected_chunks(index)) * kChunkSize);
    footprint.substeps.push_back(emitter.substeps);
    footprint.grows.push_back(emitter.grows);
    footprint.is_upper_bound |= layout.expects_at_most(index);
    footprint.state_bytes += texel_bytes(scene, index);
  }
  // The estimate counts one collision for each parent.
  footprint.is_upper_bound &= std::ranges::none_of(scene.emitters, [](const Emitter& emitter) {
    return emitter.parent && emitter.parent->on == Trigger::collision && emitter.parent->max_events > 1;
  });
  footprint.state_bytes += state_bytes(scene, layout, chunks);
  footprint.drawing_bytes = drawing_bytes(BatchLayout(scene, layout, chunks));
  return footprint;
}

}  // namespace spindrift

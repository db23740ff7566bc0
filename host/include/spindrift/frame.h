// What a simulation writes for a renderer. docs/api.md gives the layout.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "spindrift/values.h"

namespace spindrift {

/// A run of batches of draw records that one draw call covers.
struct DrawGroup {
  int64_t first_batch = 0;
  int64_t batches = 0;
  bool sorted = false;  // from far to near
};

struct MeshParticles {
  size_t emitter = 0;  // its place in the scene
  DrawGroup records;
};

/// A mesh with snow or a black hole: planes of x, y and z for its vertices' positions in the world, and then
/// for their normals. Other meshes are drawn from their Geometry, and take no memory in the frame.
struct DeformedMesh {
  static constexpr int kPlanes = 6;
  /// With shelter, settling or tearing, three more follow: the share of the snow that reaches each vertex, how
  /// white its drift is, and how far it is torn. The last two have their full effect at 1 and above.
  static constexpr int kMarkPlanes = 3;

  size_t mesh = 0;  // its place in the scene
  size_t first_byte = 0;
  int64_t plane_floats = 0;
  bool marked = false;

  int planes() const { return kPlanes + (marked ? kMarkPlanes : 0); }
  size_t bytes() const { return sizeof(float) * planes() * plane_floats; }
};

/// A batch is `header_words`, of which the first is its count, and then `planes` arrays of `batch_size` words.
struct FrameLayout {
  int batch_size = 0;
  int header_words = 0;
  int planes = 0;
  DrawGroup sprites;
  std::vector<MeshParticles> mesh_particles;
  size_t record_bytes = 0;  // all the batches, which come first
  std::vector<DeformedMesh> meshes;
  size_t bytes = 0;

  size_t batch_bytes() const { return sizeof(uint32_t) * (header_words + static_cast<size_t>(planes) * batch_size); }

  /// The size of the largest group that is sorted, or 0 if none is.
  int64_t most_sorted_batches() const {
    int64_t most = sprites.sorted ? sprites.batches : 0;
    for (const auto& [emitter, group] : mesh_particles) most = std::max(most, group.sorted ? group.batches : 0);
    return most;
  }
};

/// As OpenGL, Vulkan and Direct3D read an indirect draw with no indices.
struct DrawCommand {
  uint32_t vertices;
  uint32_t instances;
  uint32_t first_vertex;
  uint32_t first_instance;
};

struct FrameTarget {
  static constexpr size_t kAlignment = 64;

  std::span<std::byte> memory;  // on the simulation's device
  vec3 eye{0};                  // for the order of depth
  vec3 forward{0, 0, -1};
  /// If the memory still holds an earlier frame of this layout, its time. Meshes unchanged since then are not
  /// rewritten.
  std::optional<double> holds_time{};
};

}  // namespace spindrift

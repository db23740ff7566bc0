// Turns the parts of a scene into what the kernels read.
#pragma once

#include "host/program/trees.h"
#include "kernels/particles/program.h"
#include "spindrift/scene.h"

namespace spindrift {

/// The same on every machine, which std::hash is not.
inline uint64_t hash_text(uint64_t hash, std::string_view text) {
  for (const char letter : text) hash = kernels::combine(hash, static_cast<unsigned char>(letter));
  return kernels::combine(hash, text.size());
}

/// In doubles, so that no length overflows or vanishes.
inline vec3 unit(vec3 direction) { return glm::normalize(glm::dvec3(direction)); }

/// The list is good until the next call. It is reused so that a frame does not allocate.
template <class T>
const std::vector<kernels::Key>& keys_of(const Animated<T>& animated) {
  thread_local std::vector<kernels::Key> keys;
  keys.clear();
  for (const auto& key : animated.keys) keys.push_back({key.at, vec3(key.value)});
  return keys;
}

/// On the host, exactly as the kernels find it.
template <class T>
kernels::Track::Sample sample(const Animated<T>& animated, double seconds) {
  const std::vector<kernels::Key>& keys = keys_of(animated);
  return kernels::Track{vec3(animated.value), {keys.data(), static_cast<int>(keys.size())}, animated.loop}.at(seconds);
}

template <class T>
kernels::Track lower_track(Arena& arena, const Animated<T>& animated) {
  if (animated.handle >= std::ssize(arena.trails)) throw InputError("a value has a handle from another scene");
  if (animated.handle >= 0) return {{}, {arena.trails[animated.handle].keys, kernels::Trail::kKeys}};
  return {vec3(animated.value), arena.upload(keys_of(animated)), animated.loop && animated.keys.size() > 1};
}

/// In the order that keeps a facet's normal outward under this scale.
inline glm::uvec3 facet_corners(glm::uvec3 triangle, vec3 scale) {
  return kernels::Placement{scale, {}}.handedness() < 0 ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle;
}

/// What acts on one emitter.
struct Surroundings {
  std::vector<kernels::ForceSource> forces;
  std::vector<kernels::ColliderSource> colliders;
  bool animated = false;

  void add(const Surroundings& more);
};

Surroundings lower_force(Arena& arena, const Force& force, int64_t seed);
/// Any but a mesh, for particles of this radius.
Surroundings lower_collider(Arena& arena, const Collider& collider, float radius = 0);
/// The collider of any Obstacle. `landings` counts the hits on each triangle of a mesh, unless it is null.
Surroundings lower_obstacle(Arena& arena, Trees& trees, const Collider& collider, float radius, uint64_t* landings);
/// `tearings` is the table for an emitter that is shed from a mesh.
kernels::Launch lower_launch(Arena& arena, const Scene& scene, size_t index, kernels::Tearing* tearings);
/// Null for an emitter that does not take the colours of its shape.
const kernels::Paint* lower_paint(Arena& arena, const Scene& scene, size_t index, const kernels::Shape& lowered);
/// What the textures of that paint take on the device.
size_t texel_bytes(const Scene& scene, size_t index);
kernels::Style lower_style(Arena& arena, const Emitter& emitter, double steps_per_second);
kernels::Flipbook lower_flipbook(const Flipbook& book, double steps_per_second);

}  // namespace spindrift

// Turns the parts of a scene into what the kernels read.
#pragma once

#include "host/program/arena.h"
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

template <class T>
std::vector<kernels::Key> keys_of(const Animated<T>& animated) {
  std::vector<kernels::Key> keys;
  keys.reserve(animated.keys.size());
  for (const auto& key : animated.keys) keys.push_back({key.at, vec3(key.value)});
  return keys;
}

/// On the host, exactly as the kernels find it.
template <class T>
kernels::Track::Sample sample(const Animated<T>& animated, double seconds) {
  const std::vector<kernels::Key> keys = keys_of(animated);
  return kernels::Track{vec3(animated.value), {keys.data(), static_cast<int>(keys.size())}, animated.loop}.at(seconds);
}

template <class T>
kernels::Track lower_track(Arena& arena, const Animated<T>& animated) {
  return {vec3(animated.value), arena.upload(keys_of(animated)), animated.loop && animated.keys.size() > 1};
}

/// What acts on one emitter.
struct Surroundings {
  std::vector<kernels::ForceSource> forces;
  std::vector<kernels::ColliderSource> colliders;
  bool animated = false;

  void add(const Surroundings& more);
};

Surroundings lower_force(Arena& arena, const Force& force, int64_t seed);
Surroundings lower_collider(Arena& arena, const Collider& collider);
kernels::Launch lower_launch(Arena& arena, const Emitter& emitter);
kernels::Style lower_style(Arena& arena, const Emitter& emitter, double steps_per_second);
kernels::Flipbook lower_flipbook(const Flipbook& book, double steps_per_second);

}  // namespace spindrift

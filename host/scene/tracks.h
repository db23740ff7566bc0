// Turns a scene's values into those that the kernels read.
#pragma once

#include "host/device/arena.h"
#include "kernels/maths/random.h"
#include "spindrift/scene.h"

namespace spindrift {

/// The same on every machine, which std::hash is not.
inline uint64_t hash_text(uint64_t hash, std::string_view text) {
  for (const char letter : text) hash = kernels::combine(hash, static_cast<unsigned char>(letter));
  return kernels::combine(hash, text.size());
}

/// Normalises in doubles, so that the length cannot overflow or underflow.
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
  if (animated.handle >= std::ssize(arena.handles)) throw InputError("a value has a handle from another scene");
  if (animated.handle >= 0) return {{}, {arena.handles[animated.handle].keys, kernels::HandleKeys::kKeys}};
  return {vec3(animated.value), arena.upload(keys_of(animated)), animated.loop && animated.keys.size() > 1};
}

}  // namespace spindrift

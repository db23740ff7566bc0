// Views of a simulation's memory, to pass by value to the caller's kernels. On the CPU they are for plain loops.
#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

#ifdef __CUDACC__
#define SPINDRIFT_HOST_DEVICE __host__ __device__
#else
#define SPINDRIFT_HOST_DEVICE
#endif

namespace spindrift {

/// One of an emitter's `attributes`, from `Simulation::attribute`.
struct AttributeId {
  int column = 0;
};

/// One emitter's particles at the last whole step. A particle changes slots from step to step, and keeps its id.
/// The view is good for as long as its simulation is, or with `Options::grows` until the next advance.
class ParticleView {
 public:
  static constexpr int kChunkSize = 256;

  /// The number of slots. Some hold no particle, and for those only `alive` may be called.
  SPINDRIFT_HOST_DEVICE int64_t slots() const { return slots_; }
  SPINDRIFT_HOST_DEVICE bool alive(int64_t slot) const {
    // An empty slot's x is NaN. Test the bits, since fast-math would optimise isnan away.
    return slot % kChunkSize < header_of(slot).used && (word(slot, 0) & 0x7FFFFFFFU) <= 0x7F800000U;
  }

  SPINDRIFT_HOST_DEVICE glm::vec3 position(int64_t slot) const { return vector_at(slot, 0); }
  SPINDRIFT_HOST_DEVICE glm::vec3 velocity(int64_t slot) const { return vector_at(slot, 3); }
  /// Counts the emitter's births from 0. A sub-emitter's ids have gaps.
  SPINDRIFT_HOST_DEVICE uint64_t id(int64_t slot) const {
    const uint64_t block = dense_chunks_ != nullptr
                               ? uint64_t{word(slot, kBlockColumn + 1)} << 32 | word(slot, kBlockColumn)
                               : header_of(slot).block;
    return block * kChunkSize + word(slot, kTagColumn) % kChunkSize;
  }
  /// In seconds.
  SPINDRIFT_HOST_DEVICE float age(int64_t slot) const {
    const Header& header = header_of(slot);
    const uint32_t tag = word(slot, kTagColumn);
    const uint32_t birth_step = header.has_wide_births ? word(slot, kTagColumn + 1) : header.first_step + (tag >> 28);
    const auto whole_steps = static_cast<float>(static_cast<uint32_t>(*step_) - birth_step);
    return (whole_steps + static_cast<float>(tag >> 8 & 0xFFFFFU) * 0x1p-20F) * step_seconds_;
  }

  SPINDRIFT_HOST_DEVICE void set_position(int64_t slot, glm::vec3 position) const { write_vector(slot, 0, position); }
  SPINDRIFT_HOST_DEVICE void set_velocity(int64_t slot, glm::vec3 velocity) const { write_vector(slot, 3, velocity); }

  SPINDRIFT_HOST_DEVICE float number(int64_t slot, AttributeId id) const {
    return glm::uintBitsToFloat(word(slot, id.column));
  }
  SPINDRIFT_HOST_DEVICE glm::vec3 vector(int64_t slot, AttributeId id) const { return vector_at(slot, id.column); }
  SPINDRIFT_HOST_DEVICE void set_number(int64_t slot, AttributeId id, float value) const {
    word(slot, id.column) = glm::floatBitsToUint(value);
  }
  SPINDRIFT_HOST_DEVICE void set_vector(int64_t slot, AttributeId id, glm::vec3 value) const {
    write_vector(slot, id.column, value);
  }

  /// Removes the particle without a death event, so it is not reported and triggers no sub-emitter.
  SPINDRIFT_HOST_DEVICE void kill(int64_t slot) const { word(slot, 0) = 0x7FC00000U; }

 private:
  friend class Simulation;

  static constexpr int kTagColumn = 6;
  static constexpr int kBlockColumn = 8;

  struct Header {
    int64_t block;
    uint32_t first_step;
    uint16_t used;
    uint16_t unread[2];
    bool has_wide_births;
  };

  SPINDRIFT_HOST_DEVICE const Header& header_of(int64_t slot) const { return headers_[slot / kChunkSize]; }
  SPINDRIFT_HOST_DEVICE uint32_t& word(int64_t slot, int column) const {
    const int64_t chunk = slot / kChunkSize;
    uint32_t* words = dense_chunks_ != nullptr ? dense_chunks_[chunk] : ring_ + chunk * columns_ * kChunkSize;
    return words[column * kChunkSize + slot % kChunkSize];
  }
  SPINDRIFT_HOST_DEVICE glm::vec3 vector_at(int64_t slot, int column) const {
    return glm::uintBitsToFloat(glm::uvec3(word(slot, column), word(slot, column + 1), word(slot, column + 2)));
  }
  SPINDRIFT_HOST_DEVICE void write_vector(int64_t slot, int column, glm::vec3 value) const {
    for (int axis = 0; axis < 3; ++axis) word(slot, column + axis) = glm::floatBitsToUint(value[axis]);
  }

  uint32_t* ring_ = nullptr;
  uint32_t* const* dense_chunks_ = nullptr;
  int columns_ = 0;
  const Header* headers_ = nullptr;
  const int64_t* step_ = nullptr;
  int64_t slots_ = 0;
  float step_seconds_ = 0;
};

struct Event {
  enum class Kind : uint32_t { death, collision };  // NOLINT(performance-enum-size): a word, for shaders

  double time;  // the scene's, in seconds
  uint64_t id;  // the particle's
  glm::vec3 position;
  glm::vec3 velocity;  // after the bounce, if there was one
  Kind kind;
};

/// What happened to one emitter's particles in the whole steps of the last advance, in no fixed order.
/// The view is good for as long as its simulation is.
struct EventView {
  const Event* events = nullptr;
  const uint32_t* happened = nullptr;
  uint32_t capacity = 0;

  SPINDRIFT_HOST_DEVICE uint32_t size() const { return *happened < capacity ? *happened : capacity; }
  /// How many did not fit.
  SPINDRIFT_HOST_DEVICE uint32_t lost() const { return *happened - size(); }
  SPINDRIFT_HOST_DEVICE const Event* begin() const { return events; }
  SPINDRIFT_HOST_DEVICE const Event* end() const { return events + size(); }
};

}  // namespace spindrift

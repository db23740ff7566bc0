// Draw records: 24 bytes that say all that is needed to draw one particle.
//
// Each chunk writes one batch: a count, then a plane for each word of the record. Batches lie in the
// order of emitter name and birth, which is how depth ties are broken. A record of size 0 is a gap.
#pragma once

#include "kernels/particles/looks.h"

namespace spindrift::kernels {

struct DrawRecord {
  static constexpr int kMaterials = 1 << 11;
  static constexpr int kFrames = 1 << 12;
  static constexpr int kSizePlane = 3;

  vec3 position;
  uint32_t size_angle;  // from the low bits up: angle 16 (turns), size 16 (6 of exponent, 10 of mantissa)
  uint32_t color;       // shares of the material's peak colour: the roots of red, green and blue, then alpha
  uint32_t cells;       // blend 8, frame 12, whether the next frame wraps round 1, material 11
};

/// Where batches of records are. Three more planes hold an axis, if any emitter needs one.
struct Batches {
  static constexpr int kHeaderWords = 32;  // keeps the planes on cache lines
  static constexpr int kRecordPlanes = sizeof(DrawRecord) / sizeof(uint32_t);

  uint32_t* words = nullptr;
  int planes = kRecordPlanes;

  SPINDRIFT_PORTABLE int64_t stride() const { return kHeaderWords + planes * kChunkSize; }
  SPINDRIFT_PORTABLE uint32_t& count(int64_t batch) const { return words[batch * stride()]; }
  SPINDRIFT_PORTABLE Plane* planes_of(int64_t batch) const {
    return reinterpret_cast<Plane*>(&count(batch) + kHeaderWords);
  }
};

/// Pictures need not agree to the last bit, so the GPU may use its quick root.
SPINDRIFT_PORTABLE float rough_sqrt(float x) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return sqrtf(x);
#endif
}

/// Adding this to a small number rounds it, and leaves the whole number in the low bits.
constexpr float kIntoLowBits = 0x1.8p23F;

/// A whole number under 2^22, with the rounder's bits above it.
SPINDRIFT_PORTABLE uint32_t rounded_bits(float value, float scale) {
  return std::bit_cast<uint32_t>(mul_add(value, scale, kIntoLowBits));
}

/// `inverse_peak` is one over the most that each channel of the emitter's colour can be.
SPINDRIFT_PORTABLE DrawRecord make_record(vec3 position, const Look& look, uint32_t material, vec4 inverse_peak) {
  // The rounder's bits fall off the top of each shift, and are subtracted where they do not.
  const auto rounder = std::bit_cast<uint32_t>(kIntoLowBits);
  const vec4 share = look.color * inverse_peak;
  const auto root = [](float channel) { return rounded_bits(rough_sqrt(fabsf(channel)), 255); };
  const uint32_t color =
      root(share.x) + (root(share.y) << 8) + (root(share.z) << 16) + (rounded_bits(share.w, 255) << 24);

  const uint32_t size = (std::bit_cast<uint32_t>(clamped(look.size, 0x1p-32F, 0x1p31F)) - (95U << 23) + 0x1000U) << 3;
  const uint32_t angle = rounded_bits(look.angle - rintf(look.angle), 0x1p16F);
  const uint32_t blend = rounded_bits(lesser(look.frames.blend, 255 / 256.0F), 256);
  const uint32_t sheet = (material << 21) - rounder + (look.frames.next_frame <= look.frames.frame ? 1U << 20 : 0);
  return {position, (size & 0xFFFF0000U) | (angle & 0xFFFFU), color - (rounder + (rounder << 8)),
          sheet + (static_cast<uint32_t>(look.frames.frame) << 8) + blend};
}

/// The output of a pass that draws. With no batches it writes nothing.
struct WriteRecords {
  Batches batches;

  SPINDRIFT_PORTABLE bool wanted() const { return batches.words != nullptr; }
  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(const Site& /*site*/, int64_t batch, int slots) const {
    Lanes::stream(reinterpret_cast<Plane*>(&batches.count(batch)), {0, 1, 0},
                  map([slots](int) { return slots; }, Lanes::slots(0)));
  }

  /// Records are not packed as the particles are: writing whole, aligned sectors is worth a few gaps.
  template <class Lanes>
  SPINDRIFT_PORTABLE void write(const Site& site, Moment moment, int64_t batch, Tile tile, const auto& particles,
                                const auto& lives, const auto& alive) const {
    Plane* planes = batches.planes_of(batch);
    if (tile.survivors == 0) {
      Lanes::stream(planes + DrawRecord::kSizePlane, tile, map([](int) { return 0; }, alive));
      return;
    }
    if (site.emitter.style.axis != Style::Axis::none)
      Lanes::stream(planes + Batches::kRecordPlanes, tile, Stylist(site, moment).axes(particles, lives));
    Lanes::stream(planes, tile, records_of(site, moment, particles, lives, alive));
  }

  /// A lane that is not `shown` gets a gap.
  SPINDRIFT_PORTABLE static auto records_of(const Site& site, Moment moment, const auto& particles, const auto& lives,
                                            const auto& shown) {
    const Style& style = site.emitter.style;
    const auto pack = [material = style.material, scale = style.inverse_peak_color](const Particle& particle,
                                                                                    const Life&, const Look& look) {
      return make_record(particle.position, look, material, scale);
    };
    auto records = Stylist(site, moment).map_looks(pack, particles, lives);
    each([](DrawRecord& record, int stays) { record.size_angle = stays != 0 ? record.size_angle : 0; }, records, shown);
    return records;
  }
};

}  // namespace spindrift::kernels

// The outputs of the fused pass: what it writes about the particles at the time shown. An output has `wanted`, `write`
// for each packet, and `finish` for each chunk.
#pragma once

#include "kernels/looks/looks.h"
#include "kernels/looks/records.h"

namespace spindrift::kernels {

/// What an output needs to know about a packet, besides its particles.
struct Showing {
  const Style& style;
  Moment moment;
  int64_t batch;
  PacketRange range;
  bool any_alive;
  uint32_t first_id = 0;  // in a ring, the low bits of the chunk's first id
};

/// `inverse_peak` is one over the most that each channel of the emitter's colour can be.
template <class Real>
SPINDRIFT_PORTABLE DrawRecordOf<Real> make_record(Vec3<Real> position, const LookOf<Real>& look, uint32_t material,
                                                  vec4 inverse_peak) {
  // rounded_bits leaves the bits of kIntoLowBits above each result. They are shifted out, or else subtracted below.
  const auto rounder = std::bit_cast<uint32_t>(kIntoLowBits);
  const Vec4<Real> share = look.color * inverse_peak;
  const auto root = [](Real channel) { return rounded_bits(rough_sqrt(fabsf(channel)), 255); };
  const Uint<Real> color =
      root(share.x) + (root(share.y) << 8) + (root(share.z) << 16) + (rounded_bits(share.w, 255) << 24);
  const Uint<Real> size =
      (bits_as<uint32_t>(clamped(look.size, 0x1p-32F, 0x1p31F)) + ((1U << (kSizeDroppedBits - 1)) - kSizeBias))
      << (kSizeShift - kSizeDroppedBits);
  const Uint<Real> angle = rounded_bits(look.angle - rintf(look.angle), 0x1p16F);
  const Uint<Real> blend = rounded_bits(lesser(look.frames.blend, 255 / 256.0F), 256);
  const Uint<Real> sheet = (material << kMaterialShift) - rounder +
                           choose(look.frames.next_frame <= look.frames.frame, 1U << kWrapShift, 0U);
  return {position, (size & 0xFFFF0000U) | (angle & 0xFFFFU), color - (rounder + (rounder << 8)),
          sheet + (convert<uint32_t>(look.frames.frame) << kFrameShift) + blend};
}

/// Marks a packet's records as gaps.
template <class Lanes>
SPINDRIFT_PORTABLE void write_gaps(Column* planes, PacketRange range) {
  Lanes::stream(planes + kSizeAnglePlane, range, map([](auto) { return 0; }, Lanes::slots(0)));
}

/// The stage that writes draw records. Dead lanes leave gaps, since writing whole, aligned sectors beats compacting.
template <bool Meshes>
struct StreamRecords {
  const Style& style;
  Moment moment;
  Column* planes;
  PacketRange range;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(const Packet<Lanes>& packet) const {
    const Looks<Meshes> looks(style, moment);
    if (style.axis != Style::Axis::none) Lanes::stream(planes + kAxisPlane, range, looks.axes(packet));
    const auto pack = [material = style.material, scale = style.inverse_peak_color](const auto& particle, const auto&,
                                                                                    const auto& look) {
      return make_record(particle.position, look, material, scale);
    };
    auto records = looks.map_looks(pack, packet);
    each([](auto& record, auto alive) { record.size_angle = choose(alive, record.size_angle, 0U); }, records,
         packet.alive);
    Lanes::stream(planes, range, records);
  }
};

/// The output of a pass that only moves time on.
struct WriteNothing {
  SPINDRIFT_PORTABLE static bool wanted() { return false; }
  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE static void write(const Showing& /*showing*/, Packet<Lanes>& /*packet*/) {}
  template <class Lanes>
  SPINDRIFT_PORTABLE static void finish(int64_t /*batch*/, int /*slots*/) {}
};

/// The output of a pass that draws. With no batches it writes nothing.
struct WriteRecords {
  Batches batches;
  Ranks ranks{};

  SPINDRIFT_PORTABLE bool wanted() const { return batches.words != nullptr; }

  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE void write(const Showing& showing, Packet<Lanes>& packet) const {
    Column* planes = batches.planes_of(showing.batch);
    if (!showing.any_alive) return write_gaps<Lanes>(planes, showing.range);
    Lanes::call(StreamRecords<compiles_in<Lanes>(Meshes)>{showing.style, showing.moment, planes, showing.range},
                packet);
  }

  /// Writes each record's rank, its id plus `offset`. Only dense pools need this.
  template <class Lanes>
  SPINDRIFT_PORTABLE void write_ranks(const Showing& showing, uint64_t offset, const Packet<Lanes>& packet) const {
    for (int word = 0; ranks.columns != nullptr && word < ranks.words; ++word) {
      const auto part_of = [=](const auto& life, const auto& block) {
        return convert<uint32_t>((block.id_at(life.index()) + offset) >> (32 * word));
      };
      Lanes::stream(ranks.columns + showing.batch * ranks.words + word, showing.range,
                    map(part_of, packet.lives, packet.blocks));
    }
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(int64_t batch, int slots) const {
    Lanes::stream(reinterpret_cast<Column*>(&batches.count(batch)), {0, 1},
                  map([slots](auto) { return slots; }, Lanes::slots(0)));
  }
};

}  // namespace spindrift::kernels

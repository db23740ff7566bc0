#pragma once

#include "kernels/drawing/sums.h"

namespace spindrift::kernels {

/// The output of a pass that adds its dots to the picture as it goes. Only sprites that are no dots get a record.
struct AddDots {
  Batches batches;
  Lens lens;
  Sums sums;
  Posture posture;

  SPINDRIFT_PORTABLE static bool wanted() { return true; }

  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(const Site& /*site*/, int64_t batch, int slots) const {
    if (slots == 0 && Lanes::leads()) batches.count(batch) = 0;
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void write(const Site& site, Moment moment, int64_t batch, Tile tile, const auto& particles,
                                const auto& lives, const auto& alive) const {
    if (tile.first == 0 && Lanes::leads()) batches.count(batch) = 0;
    if (tile.survivors == 0) return;
    const auto make_dot = [view = lens, totals = sums, lie = posture,
                           first_id = static_cast<uint32_t>(site.chunk_number * kChunkSize)](
                              const Particle& particle, const Life& life, const Look& look) {
      const Sighting spot = view.project(particle.position);
      const float width = look.size * spot.scale;
      return totals.dot_of(spot.centre, spot.distance, first_id + life.index(), {width, width * lie.aspect},
                           look.color * vec4(vec3(lie.intensity), 1), lie);
    };
    const auto dots = Stylist(site, moment).map_looks(make_dot, particles, lives);
    const auto in_view = map(
        [half = vec2(lens.size) * 0.5F](const Dot& dot, int stays) {
          return stays & (dot.light.x < kInfinity) & (dot.light.x + dot.light.y + dot.light.z > 0) &
                 (fabsf(dot.centre.x - half.x) < half.x + 0.5F) & (fabsf(dot.centre.y - half.y) < half.y + 0.5F);
        },
        dots, alive);
    sums.add_dots(in_view, dots, lens.size, [](int /*pixel*/, float /*distance*/) { return 1.0F; });

    const auto left = map([](const Dot& dot, int stays) { return stays & !(dot.light.x < kInfinity); }, dots, alive);
    if (Lanes::pack(left, 0).end() == 0) [[likely]]
      return;
    write_records<Lanes>(batch, tile, WriteRecords::records_of(site, moment, particles, lives, left));
  }

 private:
  /// The batch's count is the end of the last tile that had any. The tiles since then become gaps.
  template <class Lanes>
  SPINDRIFT_PORTABLE void write_records(int64_t batch, Tile tile, const auto& records) const {
    Lanes::once([] {});  // the other threads see the leader's count
    Plane* planes = batches.planes_of(batch);
    const auto gaps = map([](int) { return 0; }, Lanes::slots(0));
    for (auto first = static_cast<int>(batches.count(batch)); first < tile.first; first += Lanes::kWidth) {
      Lanes::stream(planes + DrawRecord::kSizePlane, {first, tile.end, 0}, gaps);
    }
    Lanes::stream(planes, tile, records);
    Lanes::once([&] { batches.count(batch) = lesser(tile.first + Lanes::kWidth, tile.end); });
  }
};

}  // namespace spindrift::kernels

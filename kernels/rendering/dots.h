#pragma once

#include "kernels/looks/outputs.h"
#include "kernels/rendering/sums.h"

namespace spindrift::kernels {

/// An output for the fused pass that adds dots (sprites of a pixel or less) straight to the picture. Only the other
/// sprites get a draw record.
struct AddDots {
  Batches batches;
  Camera camera;
  Sums sums;
  SpriteSetup setup;
  const Float4* mesh_distances;  // as in Shader

  SPINDRIFT_PORTABLE static bool wanted() { return true; }

  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(int64_t batch, int slots) const {
    if (slots == 0 && Lanes::leads()) batches.count(batch) = 0;
  }

  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE void write(const Showing& showing, Packet<Lanes>& packet) const {
    if (showing.range.first == 0 && Lanes::leads()) batches.count(showing.batch) = 0;
    if (!showing.any_alive) return;
    const auto make_dot = [view = camera, totals = sums, lie = setup, first_id = showing.first_id]<class Real>(
                              const ParticleOf<Real>& particle, const auto& life, const auto& look) {
      const ProjectedPoint<Real> spot = view.project(particle.position);
      const Real width = look.size * spot.scale;
      return totals.dot_of<Real>(spot.centre, spot.distance, first_id + life.index(), {width, width * lie.aspect},
                                 look.color * vec4(vec3(lie.intensity), 1), lie);
    };
    const auto dots = Looks<Meshes>(showing.style, showing.moment).map_looks(make_dot, packet);
    const auto in_view = map(
        [half = vec2(camera.size) * 0.5F](const auto& dot, auto stays) {
          return stays & dot.fits() & (dot.light.x + dot.light.y + dot.light.z > 0) &
                 (fabsf(dot.centre.x - half.x) < half.x + 0.5F) & (fabsf(dot.centre.y - half.y) < half.y + 0.5F);
        },
        dots, std::as_const(packet.alive));
    sums.add_dots<Lanes>(in_view, dots, camera.size, mesh_distances, setup.sharpness, showing.batch);

    each([](auto& stays, const auto& dot) { stays &= !dot.fits(); }, packet.alive, dots);
    if (Lanes::vote(packet.alive)) [[unlikely]]
      write_records<Meshes>(showing, packet);
  }

 private:
  /// The batch's count stops at the last packet that wrote records, so the packets skipped since are first filled with
  /// gaps.
  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE void write_records(const Showing& showing, Packet<Lanes>& packet) const {
    Lanes::converge();  // the other threads see the leader's count
    const PacketRange range = showing.range;
    for (auto first = static_cast<int>(batches.count(showing.batch)); first < range.first; first += Lanes::kWidth)
      write_gaps<Lanes>(batches.planes_of(showing.batch), {first, range.end});
    WriteRecords{batches}.write<Meshes>(showing, packet);
    Lanes::once([&] { batches.count(showing.batch) = lesser(range.first + Lanes::kWidth, range.end); });
  }
};

/// What the host must know once dots are drawn, in one reduction: whether any light is missing, and whether any sprites
/// are left.
struct AuditDots {
  struct Result {
    uint64_t missing_light = 0;
    uint64_t records = 0;  // with the gaps between them
  };

  Sums sums;
  int64_t pixels;
  Batches records;
  int64_t batches;

  int64_t items() const { return std::max({pixels, batches, int64_t{Sums::kLedgerEntries}}); }

  SPINDRIFT_PORTABLE Result operator()(int64_t item) const {
    const ivec3 found = Sums::channels_of(item < pixels ? sums.words[item] : 0);
    const uint64_t added = item < Sums::kLedgerEntries ? sums.ledger[item] : 0;
    return {added - (found.x + found.y + found.z), item < batches ? records.count(item) : 0};
  }
  SPINDRIFT_PORTABLE static Result join(const Result& a, const Result& b) {
    return {a.missing_light + b.missing_light, a.records + b.records};
  }
};

}  // namespace spindrift::kernels

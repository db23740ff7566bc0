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

  SPINDRIFT_PORTABLE static bool wanted() { return true; }

  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(int64_t batch, int slots) const {
    if (slots == 0 && Lanes::leads()) batches.count(batch) = 0;
  }

  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE void write(const Showing& showing, Packet<Lanes>& packet) const {
    if (showing.range.first == 0 && Lanes::leads()) batches.count(showing.batch) = 0;
    if (!showing.any_alive) return;
    const auto make_dot = [view = camera, totals = sums, lie = setup, first_id = showing.first_id](
                              const Particle& particle, const Life& life, const Look& look) {
      const ProjectedPoint spot = view.project(particle.position);
      const float width = look.size * spot.scale;
      return totals.dot_of(spot.centre, spot.distance, first_id + life.index(), {width, width * lie.aspect},
                           look.color * vec4(vec3(lie.intensity), 1), lie);
    };
    const auto dots = Looks<Meshes>(showing.style, showing.moment).map_looks(make_dot, packet);
    const auto in_view = map(
        [half = vec2(camera.size) * 0.5F](const Dot& dot, int stays) {
          return stays & (dot.light.x < kInfinity) & (dot.light.x + dot.light.y + dot.light.z > 0) &
                 (fabsf(dot.centre.x - half.x) < half.x + 0.5F) & (fabsf(dot.centre.y - half.y) < half.y + 0.5F);
        },
        dots, std::as_const(packet.alive));
    sums.add_dots(in_view, dots, camera.size, [](int /*pixel*/, float /*distance*/) { return 1.0F; });

    each([](int& stays, const Dot& dot) { stays &= !(dot.light.x < kInfinity); }, packet.alive, dots);
    if (Lanes::pack(packet.alive, 0).end() > 0) [[unlikely]]
      write_records<Meshes>(showing, packet);
  }

 private:
  /// The batch's count stops at the last packet that wrote records, so the packets skipped since are first filled with
  /// gaps.
  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE void write_records(const Showing& showing, Packet<Lanes>& packet) const {
    Lanes::converge();  // the other threads see the leader's count
    const PacketRange range = showing.range;
    const auto gaps = map([](int) { return 0; }, Lanes::slots(0));
    for (auto first = static_cast<int>(batches.count(showing.batch)); first < range.first; first += Lanes::kWidth)
      Lanes::stream(batches.planes_of(showing.batch) + kSizeAnglePlane, {first, range.end}, gaps);
    WriteRecords{batches}.write<Meshes>(showing, packet);
    Lanes::once([&] { batches.count(showing.batch) = lesser(range.first + Lanes::kWidth, range.end); });
  }
};

}  // namespace spindrift::kernels

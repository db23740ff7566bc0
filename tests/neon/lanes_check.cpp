// Runs laws on vectors and on plain floats, and fails unless their bits agree. It needs no test framework, so that it
// can be cross-compiled.

#include <cstdio>
#include <random>

#include "kernels/collisions/bounce.h"
#include "kernels/device/cpu/lanes.h"
#include "kernels/forces/forces.h"
#include "kernels/maths/random.h"

namespace spindrift::kernels {
namespace {

using cpu::kSimdLanes;
using cpu::Simd;

template <class Real>
ParticleOf<Real> stepped(Vec4<Real> seed) {
  const Real seconds = fabsf(seed.w);
  const RandomOf<Real> random(7, convert<uint64_t>(bits_as<uint32_t>(seed.x)));
  const ParticleOf<Real> start{Vec3<Real>(seed), on_sphere(random.uniform(RandomStream::spread), fraction_of(seed.y))};
  ParticleOf<Real> particle = start;
  Flow{{0, -9, 0}, 0.7F}.over(seconds).move(particle);
  Attractor{{1, 2, 3}, 3, 0.01F}.kick(particle, seconds);
  const Noise noise{2, 1, 0.7F, 1, 5, {1U, 2U, 3U}};
  noise.kick(particle, seconds, noise.locate(particle));
  FlightOf<Real> flight = flight_from(start, particle, seconds);
  const Bounce bounce{{0.5F, 0.3F}, {}, vec3(1), 0.1F, true};
  bounce(particle, flight, HalfSpace{{0, 1, 0}, 0}.sweep(start.position, particle.position));
  return particle;
}

/// Returns how many words differ.
int compare_one_vector(std::mt19937& generator) {
  float seeds[4 * kSimdLanes];
  for (float& seed : seeds) seed = std::uniform_real_distribution<float>(-3, 3)(generator);
  const Vec4<Simd<float>> wide_seeds = load_fours(seeds, Simd<int32_t>::counting());
  const ParticleOf<Simd<float>> wide = stepped(wide_seeds);
  const uint32_t chosen = (wide_seeds.x > 0).bits();
  int faults = 0;
  for (int lane = 0, place = 0; lane < kSimdLanes; ++lane) {
    const vec4 seed = load_fours(seeds, lane);
    if (seed.x <= 0) continue;
    const Particle plain = stepped(seed);
    for_each_word<Particle>([&](int word) {
      const auto packed = cpu::instructions::compress(cpu::register_of(wide, word), chosen);
      faults += static_cast<uint32_t>(packed[place]) != word_of(plain, word) ? 1 : 0;
    });
    ++place;
  }
  return faults;
}

/// Sums that doubles round to exactly halfway between two floats, which a second rounding would get wrong.
int compare_hard_sums() {
  const vec3 cases[] = {{0x1.000002p0F, 0x1.fffffcp-25F, 0x1.000002p0F},
                        {0x1.000002p-75F, 0x1.fffffcp-76F, 0x1.000004p-127F}};
  int faults = 0;
  for (const vec3 terms : cases)
    faults += mul_add(Simd<float>(terms.x), terms.y, terms.z)[0] != std::fma(terms.x, terms.y, terms.z) ? 1 : 0;
  return faults;
}

}  // namespace
}  // namespace spindrift::kernels

int main() {
  std::mt19937 generator(1);  // NOLINT: the same cases in every run
  int faults = spindrift::kernels::compare_hard_sums();
  for (int round = 0; round < 20000; ++round) faults += spindrift::kernels::compare_one_vector(generator);
  std::printf("lanes: %d words differ between vectors and plain floats\n", faults);
  return faults == 0 ? 0 : 1;
}

#pragma once

#include <future>

#include "host/export/output_file.h"
#include "spindrift/simulation.h"

namespace spindrift {

template <class Row>
void write_rows(OutputFile& output, const std::vector<Row>& rows) {
  output.write({reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row)});
}

/// Writes `pack(particle)` for each live particle. One piece is written while the next is packed.
void write_particle_rows(OutputFile& output, Simulation& simulation, const auto& pack) {
  using Row = decltype(pack(ParticleState{}));
  std::vector<Row> packing;
  std::vector<Row> leaving;
  std::future<void> written;
  simulation.read_particles([&](std::span<const ParticleState> particles) {
    packing.resize(particles.size());
    std::ranges::transform(particles, packing.begin(), pack);
    if (written.valid()) written.get();
    std::swap(packing, leaving);
    written = std::async(std::launch::async, [&] { write_rows(output, leaving); });
  });
  if (written.valid()) written.get();
}

}  // namespace spindrift

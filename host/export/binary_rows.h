#pragma once

#include <future>

#include "host/export/output_file.h"
#include "spindrift/simulation.h"

namespace spindrift {

template <class Row>
void write_rows(OutputFile& output, const std::vector<Row>& rows) {
  output.write({reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row)});
}

/// Writes `pack(particle)` for each live particle. One run of rows is written while the next is packed.
void write_particle_rows(OutputFile& output, Simulation& simulation, const auto& pack) {
  using Row = decltype(pack(ParticleState{}));
  constexpr size_t kRowsInWrite = size_t{1} << 15;
  std::vector<Row> packing(kRowsInWrite);
  std::vector<Row> leaving(kRowsInWrite);
  size_t packed = 0;
  std::future<void> written = std::async(std::launch::deferred, [] {});
  simulation.read_particles([&](std::span<const ParticleState> rest) {
    while (!rest.empty()) {
      const size_t count = std::min(rest.size(), kRowsInWrite - packed);
      std::ranges::transform(rest.first(count), &packing[packed], pack);
      rest = rest.subspan(count);
      packed = (packed + count) % kRowsInWrite;
      if (packed > 0) continue;
      written.get();
      std::swap(packing, leaving);
      written = std::async(std::launch::async, [&] { write_rows(output, leaving); });
    }
  });
  written.get();
  packing.resize(packed);
  write_rows(output, packing);
}

}  // namespace spindrift

#pragma once

#include <cstring>
#include <future>

#include "host/files/attribute_columns.h"
#include "host/files/output_file.h"

namespace spindrift {

template <class Row>
void write_rows(OutputFile& output, const std::vector<Row>& rows) {
  output.write({reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row)});
}

/// Writes `pack(particle)` for each live particle, and then a float for each of `columns`: 0 if its emitter has none.
/// One run of rows is written while the next is packed.
void write_particle_rows(OutputFile& output, Simulation& simulation, const AttributeColumns& columns,
                         const auto& pack) {
  using Row = decltype(pack(ParticleState{}));
  constexpr size_t kRowsInWrite = size_t{1} << 15;
  const size_t floats = columns.names().size();
  std::vector<char> packing(kRowsInWrite * (sizeof(Row) + floats * sizeof(float)));
  std::vector<char> leaving(packing.size());
  char* end = packing.data();
  std::future<void> written = std::async(std::launch::deferred, [] {});
  simulation.read_particles_and_attributes(
      [&](std::span<const ParticleState> particles, std::span<const float> numbers) {
        char* to = end;
        const auto put = [&to](const auto& value) {
          to = static_cast<char*>(std::memcpy(to, &value, sizeof(value))) + sizeof(value);
        };
        for (size_t row = 0; row < particles.size(); ++row) {
          put(pack(particles[row]));
          for (size_t column = 0; column < floats; ++column) {
            const float* number = columns.find(particles[row].emitter, numbers, row, column);
            put(number != nullptr ? *number : 0.0F);
          }
          if (to < packing.data() + packing.size()) continue;
          written.get();
          std::swap(packing, leaving);
          to = packing.data();
          written = std::async(std::launch::async, [&] { write_rows(output, leaving); });
        }
        end = to;
      });
  written.get();
  packing.resize(end - packing.data());
  write_rows(output, packing);
}

}  // namespace spindrift

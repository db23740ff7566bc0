#include <fmt/compile.h>

#include "host/export/output_file.h"
#include "spindrift/export.h"

namespace spindrift {
namespace {

/// Quoted where CSV needs it. A name that a spreadsheet would run as a formula gets an apostrophe first.
std::string as_cell(const std::string& name) {
  const bool is_formula = name.find_first_of("=+-@\t\r") == 0;
  if (!is_formula && name.find_first_of(",\"\r\n") == std::string::npos) return name;
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

void append_row(fmt::memory_buffer& text, const std::string& emitter, const ParticleState& particle) {
  const auto& [place, id, position, velocity, age, lifetime, size, rotation, color, frame, next_frame, blend] =
      particle;
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n"),
                 emitter, id, position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, age, lifetime,
                 size, rotation, color.r, color.g, color.b, color.a, frame, next_frame, blend);
}

}  // namespace

void check_particle_format(const std::filesystem::path& file) { require_extension(file, ".csv"); }

void save_particles(Simulation& simulation, const std::filesystem::path& file) {
  check_particle_format(file);
  std::vector<std::string> names;
  for (const Emitter& emitter : simulation.scene().emitters) names.push_back(as_cell(emitter.name));

  OutputFile output(file);
  output.write("emitter,id,x,y,z,vx,vy,vz,age,lifetime,size,rotation,r,g,b,a,frame,next_frame,blend\n");
  constexpr size_t kRowsInPart = 2048;
  std::vector<fmt::memory_buffer> parts;
  simulation.read_particles([&](std::span<const ParticleState> particles) {
    parts.resize((particles.size() + kRowsInPart - 1) / kRowsInPart);
#pragma omp parallel for schedule(dynamic) num_threads(simulation.options().threads)
    for (size_t part = 0; part < parts.size(); ++part) {
      parts[part].clear();
      for (size_t row = part * kRowsInPart; row < std::min((part + 1) * kRowsInPart, particles.size()); ++row) {
        append_row(parts[part], names[particles[row].emitter], particles[row]);
      }
    }
    for (const fmt::memory_buffer& part : parts) output.write({part.data(), part.size()});
  });
  output.commit();
}

}  // namespace spindrift

#include "host/export/formats.h"
#include "host/export/output_file.h"
#include "host/export/text_rows.h"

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

char* format_row(const std::string& emitter, const ParticleState& particle, char* to) {
  const auto& [place, id, position, velocity, age, lifetime, size, rotation, color, frame, next_frame, blend] =
      particle;
  return fmt::format_to(to, FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n"), emitter, id,
                        position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, age, lifetime, size,
                        rotation, color.r, color.g, color.b, color.a, frame, next_frame, blend);
}

}  // namespace

void save_csv(Simulation& simulation, const std::filesystem::path& file) {
  std::vector<std::string> names;
  size_t longest_name = 0;
  for (const Emitter& emitter : simulation.scene().emitters) {
    longest_name = std::max(longest_name, names.emplace_back(as_cell(emitter.name)).size());
  }
  OutputFile output(file);
  output.write("emitter,id,x,y,z,vx,vy,vz,age,lifetime,size,rotation,r,g,b,a,frame,next_frame,blend\n");
  TextRows text(simulation.options().threads);
  simulation.read_particles([&](std::span<const ParticleState> particles) {
    text.write(
        output, particles, longest_name + 19 * TextRows::kNumberBytes,
        [&](const ParticleState& particle, char* to) { return format_row(names[particle.emitter], particle, to); });
  });
  output.commit();
}

}  // namespace spindrift

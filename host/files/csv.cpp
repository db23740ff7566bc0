#include "host/files/attribute_columns.h"
#include "host/files/formats.h"
#include "host/files/output_file.h"
#include "host/files/text_rows.h"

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
  return fmt::format_to(to, FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}"), emitter, id,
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
  const AttributeColumns columns(simulation);
  output.write("emitter,id,x,y,z,vx,vy,vz,age,lifetime,size,rotation,r,g,b,a,frame,next_frame,blend");
  for (const std::string& name : columns.names()) output.write("," + name);
  output.write("\n");
  TextRows text(simulation.options().threads);
  simulation.read_particles_and_attributes(
      [&](std::span<const ParticleState> particles, std::span<const float> numbers) {
        const size_t most_bytes = longest_name + (19 + columns.names().size()) * TextRows::kNumberBytes;
        text.write(output, particles, most_bytes, [&](const ParticleState& particle, char* to) {
          to = format_row(names[particle.emitter], particle, to);
          for (size_t column = 0; column < columns.names().size(); ++column) {
            *to++ = ',';
            if (const float* number = columns.find(particle.emitter, numbers, &particle - particles.data(), column))
              to = fmt::format_to(to, FMT_COMPILE("{}"), *number);
          }
          *to++ = '\n';
          return to;
        });
      });
  output.commit();
}

}  // namespace spindrift

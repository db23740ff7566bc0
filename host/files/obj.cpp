#include "host/files/formats.h"
#include "host/files/output_file.h"
#include "host/files/text_rows.h"

namespace spindrift {
namespace {

/// OBJ has no quoting, so whatever would end or continue the line is replaced.
std::string as_object_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' ' || letter == '#' || letter == '\\'; }, '_');
  return name;
}

char* format_vertex(const Vertex& vertex, char* to) {
  const auto& [position, normal, uv, color] = vertex;
  return fmt::format_to(to, FMT_COMPILE("v {} {} {}\nvt {} {}\nvn {} {} {}\n"), position.x, position.y, position.z,
                        uv.x, uv.y, normal.x, normal.y, normal.z);
}

}  // namespace

void save_obj(Simulation& simulation, const std::filesystem::path& file) {
  constexpr size_t kMostBytes = 10 * TextRows::kNumberBytes;
  OutputFile output(file);
  TextRows text(simulation.options().threads);
  size_t first = 1;
  for (size_t index = 0; index < simulation.scene().meshes.size(); ++index) {
    const Mesh& mesh = simulation.scene().meshes[index];
    const std::vector<Vertex> vertices = simulation.read_mesh(index);
    output.write(fmt::format("o {}\n", as_object_name(mesh.name)));
    text.write(output, std::span(vertices), kMostBytes, format_vertex);
    const bool mirrored = is_mirrored(mesh, simulation.time());
    text.write(output, std::span(mesh.source.geometry->triangles), kMostBytes, [&](glm::uvec3 triangle, char* to) {
      const glm::uvec3 corners = wound(triangle, mirrored);
      return fmt::format_to(to, FMT_COMPILE("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n"), first + corners.x,
                            first + corners.y, first + corners.z);
    });
    first += vertices.size();
  }
  output.commit();
}

}  // namespace spindrift

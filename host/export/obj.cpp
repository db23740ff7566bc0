#include <fmt/compile.h>

#include <algorithm>

#include "host/export/output_file.h"
#include "host/program/mesh_pose.h"
#include "spindrift/export.h"

namespace spindrift {
namespace {

/// OBJ has no quoting, so whatever would end or continue the line is replaced.
std::string as_object_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' ' || letter == '#' || letter == '\\'; }, '_');
  return name;
}

/// Writes the text that `line(entry, to)` appends for each entry.
void write_lines(OutputFile& output, const auto& entries, auto line) {
  fmt::memory_buffer text;
  for (const auto& entry : entries) {
    text.clear();
    line(entry, fmt::appender(text));
    output.write({text.data(), text.size()});
  }
}

}  // namespace

void check_mesh_format(const std::filesystem::path& file) { require_extension(file, ".obj"); }

void save_meshes(Simulation& simulation, const std::filesystem::path& file) {
  check_mesh_format(file);
  OutputFile output(file);
  size_t first = 1;
  for (size_t index = 0; index < simulation.scene().meshes.size(); ++index) {
    const Mesh& mesh = simulation.scene().meshes[index];
    const std::vector<Vertex> vertices = simulation.read_mesh(index);
    output.write(fmt::format("o {}\n", as_object_name(mesh.name)));
    write_lines(output, vertices, [](const Vertex& vertex, fmt::appender to) {
      const auto& [position, normal, uv, color] = vertex;
      fmt::format_to(to, FMT_COMPILE("v {} {} {}\nvt {} {}\nvn {} {} {}\n"), position.x, position.y, position.z, uv.x,
                     uv.y, normal.x, normal.y, normal.z);
    });
    const bool mirrored = pose_of(mesh, simulation.time()).placement.handedness() < 0;
    write_lines(output, mesh.source.geometry->triangles, [&](glm::uvec3 triangle, fmt::appender to) {
      if (mirrored) std::swap(triangle.y, triangle.z);
      fmt::format_to(to, FMT_COMPILE("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n"), first + triangle.x, first + triangle.y,
                     first + triangle.z);
    });
    first += vertices.size();
  }
  output.commit();
}

}  // namespace spindrift

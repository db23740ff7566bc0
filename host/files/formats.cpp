#include "host/files/formats.h"

#include <fmt/format.h>

#include <map>

#include "host/geometry/mesh_pose.h"
#include "host/scene/keys.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

using Writer = void (*)(Simulation&, const fs::path&);

Writer pick(const fs::path& file, const std::map<std::string, Writer>& writers) {
  const auto found = writers.find(extension_of(file));
  if (found != writers.end()) return found->second;
  std::vector<std::string> extensions;
  extensions.reserve(writers.size());
  for (const auto& entry : writers) extensions.push_back(entry.first);
  throw InputError(fmt::format("{}: the name must end in one of {}", file.string(), fmt::join(extensions, ", ")));
}

Writer particle_writer(const fs::path& file) {
  return pick(
      file,
      {{".csv", &save_csv}, {".pcache", &save_pcache}, {".ply", &save_particle_ply}, {".usda", &save_particle_usd}});
}

Writer mesh_writer(const fs::path& file) {
  return pick(file, {{".obj", &save_obj}, {".ply", &save_mesh_ply}, {".usda", &save_mesh_usd}});
}

}  // namespace

void check_particle_format(const fs::path& file) { particle_writer(file); }
void save_particles(Simulation& simulation, const fs::path& file) { particle_writer(file)(simulation, file); }

void check_mesh_format(const fs::path& file) { mesh_writer(file); }
void save_meshes(Simulation& simulation, const fs::path& file) { mesh_writer(file)(simulation, file); }

bool holds_animation(const fs::path& file) { return extension_of(file) == ".usda"; }

bool is_mirrored(const Mesh& mesh, double seconds) { return pose_of(mesh, seconds).placement.handedness() < 0; }

}  // namespace spindrift

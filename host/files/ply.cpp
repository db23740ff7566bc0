// Binary PLY. Assimp 5.2 drops the first byte after the header if it is a line feed, so a row starts with a field
// whose first byte is 0: a whole number as a double, or the first mesh's place.

#include <fmt/format.h>

#include "host/files/binary_rows.h"
#include "host/files/formats.h"
#include "spindrift/color.h"

namespace spindrift {
namespace {

using Levels = std::array<uint8_t, 4>;

#pragma pack(push, 1)
struct ParticleRow {
  double id;  // PLY has no 64-bit integers, and a double holds every id
  std::array<float, 6> position_and_velocity;
  Levels color;
  float size;
  float age;
  float lifetime;
  float rotation;
  float frame;
  int32_t emitter;
};

struct FaceRow {
  uint8_t count;
  std::array<uint32_t, 3> corners;
};
#pragma pack(pop)

struct VertexRow {
  int32_t mesh;
  vec3 position;
  vec3 normal;
  vec2 uv;
  Levels color;
};
static_assert(sizeof(VertexRow) == 40);

constexpr const char* kParticleHeader = R"(ply
format binary_little_endian 1.0
comment Spindrift particles: right-handed, Y up, metres and seconds
element vertex {}
property double id
property float x
property float y
property float z
property float vx
property float vy
property float vz
property uchar red
property uchar green
property uchar blue
property uchar alpha
property float size
property float age
property float lifetime
property float rotation
property float frame
property int emitter
{}end_header
)";

constexpr const char* kMeshHeader = R"(ply
format binary_little_endian 1.0
comment Spindrift meshes: right-handed, Y up, metres
element vertex {}
property int mesh
property float x
property float y
property float z
property float nx
property float ny
property float nz
property float s
property float t
property uchar red
property uchar green
property uchar blue
property uchar alpha
element face {}
property list uchar uint vertex_indices
end_header
)";

/// Readers take 8-bit colours as sRGB. A table spares three powers for each row.
class SrgbTable {
 public:
  SrgbTable() {
    int level = 0;
    for (; level < 255; ++level) levels_.resize(place_of(to_linear((level + 0.5F) / 255)), level);
    levels_.resize(kSteps + 1, level);
  }

  Levels operator()(glm::vec4 color) const {
    return {levels_[place_of(color.r)], levels_[place_of(color.g)], levels_[place_of(color.b)],
            static_cast<uint8_t>((place_of(color.a) * 255 + kSteps / 2) / kSteps)};
  }

 private:
  static constexpr int kSteps = 1 << 15;

  static int place_of(float linear) { return std::clamp(static_cast<int>(linear * kSteps), 0, kSteps); }

  std::vector<uint8_t> levels_;
};

}  // namespace

void save_particle_ply(Simulation& simulation, const std::filesystem::path& file) {
  const SrgbTable to_levels;
  OutputFile output(file);
  const AttributeColumns columns(simulation);
  output.write(fmt::format(kParticleHeader, simulation.census().total.alive, columns.as_properties()));
  write_particle_rows(output, simulation, columns, [&](const ParticleState& particle) {
    const vec3 position = particle.position;
    const vec3 velocity = particle.velocity;
    return ParticleRow{static_cast<double>(static_cast<int64_t>(particle.id)),
                       {position.x, position.y, position.z, velocity.x, velocity.y, velocity.z},
                       to_levels(particle.color),
                       particle.size,
                       particle.age,
                       particle.lifetime,
                       particle.rotation,
                       cursor_of(particle),
                       particle.emitter};
  });
  output.commit();
}

void save_mesh_ply(Simulation& simulation, const std::filesystem::path& file) {
  const std::vector<Mesh>& meshes = simulation.scene().meshes;
  const SrgbTable to_levels;
  std::vector<VertexRow> vertices;
  std::vector<FaceRow> faces;
  for (size_t index = 0; index < meshes.size(); ++index) {
    const bool mirrored = is_mirrored(meshes[index], simulation.time());
    for (const glm::uvec3 triangle : meshes[index].source.geometry->triangles) {
      const glm::uvec3 corners = wound(triangle, mirrored) + static_cast<uint32_t>(vertices.size());
      faces.push_back({3, {corners.x, corners.y, corners.z}});
    }
    for (const auto& [position, normal, uv, color] : simulation.read_mesh(index)) {
      vertices.push_back({static_cast<int32_t>(index), position, normal, uv, to_levels(color)});
    }
  }
  OutputFile output(file);
  output.write(fmt::format(kMeshHeader, vertices.size(), faces.size()));
  write_rows(output, vertices);
  write_rows(output, faces);
  output.commit();
}

}  // namespace spindrift

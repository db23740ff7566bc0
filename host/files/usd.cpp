// An emitter as UsdGeomPoints, and a mesh as UsdGeomMesh.

#include <glm/gtc/type_ptr.hpp>

#include <cmath>

#include "host/files/formats.h"
#include "host/files/text_rows.h"
#include "host/files/usd_stage.h"

namespace spindrift {
namespace {

char* format_element(auto number, char* to) { return fmt::format_to(to, FMT_COMPILE("{},"), number); }
char* format_element(vec2 pair, char* to) { return fmt::format_to(to, FMT_COMPILE("({},{}),"), pair.x, pair.y); }
char* format_element(vec3 vector, char* to) {
  return fmt::format_to(to, FMT_COMPILE("({},{},{}),"), vector.x, vector.y, vector.z);
}
char* format_element(glm::uvec3 corners, char* to) {
  return fmt::format_to(to, FMT_COMPILE("{},{},{},"), corners.x, corners.y, corners.z);
}

class UsdWriter {
 public:
  UsdWriter(const std::filesystem::path& file, Subject subject, std::optional<double> fps)
      : stage_(file, fps), subject_(subject) {}

  void add_frame(Simulation& simulation, int64_t frame) {
    if (!last_time_) {
      declare_prims(simulation.scene());
      text_.emplace(simulation.options().threads);
    }
    stage_.begin_frame(frame);
    if (subject_ == Subject::particles) {
      add_emitters(simulation);
    } else {
      for (size_t mesh = 0; mesh < simulation.scene().meshes.size(); ++mesh) add_mesh(simulation, mesh);
    }
    last_time_ = simulation.time();
  }

  void finish() { stage_.finish(); }

 private:
  void declare_prims(const Scene& scene) {
    if (subject_ == Subject::particles) {
      for (const Emitter& emitter : scene.emitters) stage_.add_prim("Points", emitter.name);
    } else {
      for (const Mesh& mesh : scene.meshes)
        stage_.add_prim("Mesh", mesh.name, R"(uniform token subdivisionScheme = "none")");
    }
  }

  /// Adds `element_of(row)` for each row to an attribute.
  template <class Row>
  void add(size_t prim, const UsdStage::Declaration& attribute, std::span<const Row> rows, const auto& element_of) {
    stage_.open(prim, attribute);
    text_->write(stage_, rows, 3 * TextRows::kNumberBytes,
                 [&](const Row& row, char* to) { return format_element(std::invoke(element_of, row), to); });
  }

  void add_extent(size_t prim, const Bounds& bounds) {
    const std::array corners{bounds.min, bounds.max};
    const bool is_empty = bounds.min.x > bounds.max.x;
    add(prim, {"float3[] extent"}, std::span<const vec3>(corners),
        [&](vec3 corner) { return is_empty ? vec3(0) : corner; });
  }

  void add_points(size_t prim, std::span<const ParticleState> rows) {
    add(prim, {"int64[] ids"}, rows, &ParticleState::id);
    add(prim, {"point3f[] points"}, rows, &ParticleState::position);
    add(prim, {"vector3f[] velocities"}, rows, &ParticleState::velocity);
    add(prim, {"float[] widths", kPerVertex}, rows, &ParticleState::size);
    add(prim, {"color3f[] primvars:displayColor", kPerVertex}, rows, [](const auto& row) { return vec3(row.color); });
    add(prim, {"float[] primvars:displayOpacity", kPerVertex}, rows, [](const auto& row) { return row.color.a; });
    add(prim, {"float[] primvars:age", kPerVertex}, rows, &ParticleState::age);
    add(prim, {"float[] primvars:lifetime", kPerVertex}, rows, &ParticleState::lifetime);
    add(prim, {"float[] primvars:rotation", kPerVertex}, rows, &ParticleState::rotation);
    add(prim, {"float[] primvars:frame", kPerVertex}, rows, &cursor_of);
  }

  void add_attributes(size_t prim, const std::vector<AttributeInfo>& attributes, std::span<const ParticleState> rows,
                      std::span<const float> numbers) {
    const size_t numbers_each = rows.empty() ? 0 : numbers.size() / rows.size();
    size_t first = 0;
    const auto numbers_of = [&](const ParticleState& row) {
      return &numbers[(&row - rows.data()) * numbers_each + first];
    };
    for (const auto& [name, width] : attributes) {
      const UsdStage::Declaration declaration{fmt::format("{}[] primvars:{}", width == 1 ? "float" : "float3", name),
                                              kPerVertex};
      if (width == 1) {
        add(prim, declaration, rows, [&](const auto& row) { return *numbers_of(row); });
      } else {
        add(prim, declaration, rows, [&](const auto& row) { return glm::make_vec3(numbers_of(row)); });
      }
      first += width;
    }
  }

  void add_emitters(Simulation& simulation) {
    std::vector<Bounds> bounds(simulation.scene().emitters.size());
    const auto add_piece = [&](size_t prim, std::span<const ParticleState> piece, std::span<const float> numbers) {
      for (const ParticleState& particle : piece) bounds.at(prim).add(particle.position, particle.size / 2);
      add_points(prim, piece);
      add_attributes(prim, simulation.attributes(prim), piece, numbers);
    };
    for (size_t prim = 0; prim < bounds.size(); ++prim) add_piece(prim, {}, {});  // an empty frame is a frame too
    simulation.read_particles_and_attributes([&](std::span<const ParticleState> piece, std::span<const float> numbers) {
      add_piece(piece.front().emitter, piece, numbers);
    });
    for (size_t prim = 0; prim < bounds.size(); ++prim) add_extent(prim, bounds[prim]);
  }

  /// What is left out of a frame is as it was in the one before.
  void add_mesh(Simulation& simulation, size_t prim) {
    const Mesh& mesh = simulation.scene().meshes.at(prim);
    const std::span triangles(mesh.source.geometry->triangles);
    if (!last_time_) {
      const std::span rest(mesh.source.geometry->vertices);
      add(prim, {"int[] faceVertexCounts", "", true}, triangles, [](glm::uvec3 /*triangle*/) { return 3; });
      add(prim, {"texCoord2f[] primvars:st", kPerVertex, true}, rest, &Vertex::uv);
      add(prim, {"color3f[] primvars:displayColor", kPerVertex, true}, rest,
          [](const auto& row) { return vec3(row.color); });
    }
    const bool mirrored = is_mirrored(mesh, simulation.time());
    if (!last_time_ || mirrored != is_mirrored(mesh, *last_time_)) {
      add(prim, {"int[] faceVertexIndices", "", true}, triangles,
          [&](glm::uvec3 triangle) { return wound(triangle, mirrored); });
    }
    if (last_time_ && !simulation.mesh_changed_since(prim, *last_time_)) return;
    const std::vector<Vertex> vertices = simulation.read_mesh(prim);
    Bounds bounds;
    for (const Vertex& vertex : vertices) bounds.add(vertex.position);
    add(prim, {"point3f[] points"}, std::span(vertices), &Vertex::position);
    add(prim, {"normal3f[] normals", kPerVertex}, std::span(vertices), &Vertex::normal);
    add_extent(prim, bounds);
  }

  static constexpr const char* kPerVertex = " (interpolation = \"vertex\")";

  UsdStage stage_;
  Subject subject_;
  std::optional<TextRows> text_;
  std::optional<double> last_time_;
};

void save_still(Simulation& simulation, const std::filesystem::path& file, Subject subject) {
  UsdWriter writer(file, subject, std::nullopt);
  writer.add_frame(simulation, 0);
  writer.finish();
}

}  // namespace

void save_particle_usd(Simulation& simulation, const std::filesystem::path& file) {
  save_still(simulation, file, Subject::particles);
}
void save_mesh_usd(Simulation& simulation, const std::filesystem::path& file) {
  save_still(simulation, file, Subject::meshes);
}

struct UsdAnimation::Parts : UsdWriter {
  using UsdWriter::UsdWriter;
};

UsdAnimation::UsdAnimation(const std::filesystem::path& file, Subject subject, double fps) {
  require_extension(file, ".usda");
  if (!std::isfinite(fps) || fps <= 0) throw InputError(fmt::format("the fps must be above 0, not {}", fps));
  parts_ = std::make_unique<Parts>(file, subject, fps);
}
UsdAnimation::UsdAnimation(UsdAnimation&&) noexcept = default;
UsdAnimation& UsdAnimation::operator=(UsdAnimation&&) noexcept = default;
UsdAnimation::~UsdAnimation() = default;

void UsdAnimation::add_frame(Simulation& simulation, int64_t frame) { parts_->add_frame(simulation, frame); }
void UsdAnimation::finish() { parts_->finish(); }

}  // namespace spindrift

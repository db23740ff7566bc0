// The point cache of Unity's Visual Effect Graph. Its importer takes only `float` and `uchar` properties.

#include <fmt/format.h>

#include "host/files/binary_rows.h"
#include "host/files/formats.h"

namespace spindrift {
namespace {

struct Point {
  vec3 position;
  vec3 velocity;
  glm::vec4 color;
  float size;
  float age;
  float lifetime;
  float rotation;
  float frame;
  float id;
  float emitter;
};
static_assert(sizeof(Point) == 17 * sizeof(float));

constexpr const char* kHeader = R"(pcache
format binary 1.0
comment Spindrift particles: left-handed, Y up, metres and seconds
elements {}
property float position.x
property float position.y
property float position.z
property float velocity.x
property float velocity.y
property float velocity.z
property float color.r
property float color.g
property float color.b
property float color.a
property float size
property float age
property float lifetime
property float rotation
property float frame
property float id
property float emitter
{}end_header
)";

/// Unity's camera looks along +Z where a scene's looks along -Z, so both see the same picture.
vec3 left_handed(vec3 vector) { return {vector.x, vector.y, -vector.z}; }

}  // namespace

void save_pcache(Simulation& simulation, const std::filesystem::path& file) {
  constexpr int32_t kLargestInt = std::numeric_limits<int32_t>::max();
  constexpr int64_t kExactIds = int64_t{1} << std::numeric_limits<float>::digits;
  const int64_t count = simulation.census().total.alive;
  if (count > kLargestInt) {
    throw InputError(fmt::format("{}: {} particles are past the format's limit of {}; lower --count", file.string(),
                                 count, kLargestInt));
  }
  OutputFile output(file);
  const AttributeColumns columns(simulation);
  output.write(fmt::format(kHeader, count, columns.as_properties()));
  write_particle_rows(output, simulation, columns, [](const ParticleState& particle) {
    return Point{left_handed(particle.position),
                 left_handed(particle.velocity),
                 particle.color,
                 particle.size,
                 particle.age,
                 particle.lifetime,
                 particle.rotation,
                 cursor_of(particle),
                 static_cast<float>(particle.id % kExactIds),
                 static_cast<float>(particle.emitter)};
  });
  output.commit();
}

}  // namespace spindrift

#include "tests/fuzz/exercise.h"

#include <unistd.h>

#include <numeric>
#include <random>

#include "host/steppers/layout.h"
#include "spindrift/painter.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace spindrift::fuzz {
namespace {

/// Millions of triangles are valid, and take minutes under the sanitizers.
bool has_small_meshes(const Scene& scene) {
  int segments = 0;
  const auto note = [&](const MeshSource& source) { segments = std::max(segments, source.segments.value_or(0)); };
  for (const Mesh& mesh : scene.meshes) {
    note(mesh.source);
    if (mesh.snow && glm::length(vec3(mesh.scale.value)) > 30 * mesh.snow->detail.value_or(0)) return false;
  }
  for (const Collider& collider : scene.colliders) {
    if (const auto* kind = std::get_if<MeshCollider>(&collider.kind)) note(kind->source);
  }
  for (const Emitter& emitter : scene.emitters) {
    if (emitter.mesh) note(*emitter.mesh);
    if (const auto* shape = std::get_if<MeshShape>(&emitter.shape.kind)) note(shape->source);
  }
  return segments < 20;
}

bool is_quick(const Scene& scene) {
  const Layout layout(scene, /*may_grow=*/false);
  double most_steps = 0;
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    const double steps = 5 + scene.emitters[index].prewarm * scene.simulation.steps_per_second;
    most_steps = std::max(most_steps, steps * std::max(layout.emitters[index].substeps, 1));
  }
  const Footprint footprint = footprint_of(scene);
  return most_steps < 100 && std::reduce(footprint.slots.begin(), footprint.slots.end()) < 20'000 &&
         footprint.state_bytes < 3'000'000;
}

}  // namespace

const std::filesystem::path& scratch_file() {
  static const std::filesystem::path file = "/dev/shm/spindrift-fuzz-" + std::to_string(getpid());
  static const std::shared_ptr<void> remover(nullptr, [](void*) { std::remove(file.c_str()); });
  return file;
}

void exercise(Simulation& simulation) {
  simulation.advance_to_own_frame(simulation.time_after(2));
  simulation.save_state(scratch_file());
  Painter painter(simulation);
  const double later = (simulation.time_after(1) + simulation.time_after(2)) / 2;
  painter.begin(later, {.eye = {0, 1, 4}}, {40, 24});
  painter.finish();
  for (const glm::vec4& pixel : painter.image().pixels) {
    if (!std::isfinite(pixel.r + pixel.g + pixel.b + pixel.a)) throw std::logic_error("a pixel is not finite");
  }
  painter.picture();
  if (std::ssize(simulation.read_particles()) != simulation.census().total.alive)
    throw std::logic_error("the counts differ");

  const uint64_t hash = simulation.hash();
  try {
    simulation.load_state(scratch_file());
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
  simulation.advance_to(later);
  if (simulation.hash() != hash) throw std::logic_error("a checkpoint led to another state");
}

void exercise(Scene scene) {
  if (!has_small_meshes(scene)) return;
  load_meshes(scene);
  estimate_peak(scene);
  if (!is_quick(scene)) return;
  const bool grows = scene.simulation.seed % 2 == 0;
  Simulation simulation(std::move(scene), {.device = DeviceKind::cpu, .threads = 1, .grows = grows});
  exercise(simulation);
}

size_t mutate_text(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  constexpr std::array kExtremes{"0",    "1",     "-1",  "2",   "255", "257",  "4096", "0.5",  "1e-45",      "1e-20",
                                 "1e-6", "0.001", "1e4", "1e6", "1e9", "-1e9", "1e12", "1e30", "2147483648", "inf"};
  std::minstd_rand random(seed);
  std::string text(reinterpret_cast<const char*>(data), size);
  const size_t digit = text.find_first_of("0123456789", random() % (size + 1));
  if (random() % 3 == 0 || digit == std::string::npos) return LLVMFuzzerMutate(data, size, max_size);
  constexpr const char* kInNumber = "0123456789.e-";
  const size_t first = text.find_last_not_of(kInNumber, digit) + 1;
  text.replace(first, text.find_first_not_of(kInNumber, digit) - first, kExtremes[random() % kExtremes.size()]);
  return text.copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace spindrift::fuzz

// How near a baked sheet's blend comes to the true picture between two frames: with its own motion vectors, and with
// vectors made of the particles' projected velocities. Each error is a share of a plain cross-fade's.

#include "spindrift/baking.h"

#include <fmt/format.h>

#include "benchmarks/harness.h"
#include "host/images/field.h"
#include "viewer/headless.h"
#include "viewer/renderer.h"

namespace spindrift::benchmarks {
namespace {

constexpr glm::ivec2 kCell(256);
using Motions = std::vector<std::vector<vec2>>;

/// The mean of the velocities, by how much each particle shows, over all the pixels that it reaches in a frame.
std::vector<vec2> projected_velocities(Simulation& simulation, const View& view, double frame_seconds) {
  const glm::mat4 to_eye = view.world_to_eye();
  const float pixels_in_metre = kCell.y / view.ortho_height;
  const auto project = [&](glm::vec4 world) { return vec2(to_eye * world) * vec2(1, -1) * pixels_in_metre; };
  std::vector<vec3> sums(size_t{kCell.x} * kCell.y, vec3(0, 0, 1e-12));
  for (const ParticleState& particle : simulation.read_particles()) {
    const vec2 centre = project({particle.position, 1}) + vec2(kCell - 1) / 2.0F;
    const vec2 move = project({particle.velocity, 0}) * static_cast<float>(frame_seconds);
    const float radius = particle.size * pixels_in_metre / 2;
    const float reach = radius + glm::length(move) + 2;
    const float weight =
        particle.color.a * simulation.scene().emitters[particle.emitter].intensity * radius * radius / (reach * reach);
    const glm::ivec2 low = glm::max(glm::ivec2(centre - reach), 0);
    const glm::ivec2 high = glm::min(glm::ivec2(centre + reach), kCell - 1);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const float falloff = std::max(1 - glm::distance(vec2(x, y), centre) / reach, 0.0F);
        sums[y * kCell.x + x] += vec3(move, 1) * weight * falloff * falloff;
      }
    }
  }
  std::vector<vec2> moves(sums.size());
  std::ranges::transform(sums, moves.begin(), [](vec3 sum) { return vec2(sum) / sum.z; });
  return moves;
}

/// The sum of squares, over light that is cut off at 1.
double blend_error(const BakedSheet& sheet, const Motions& motions, size_t frame, float blend, const Image& truth) {
  const Field<glm::vec4> from{kCell, sheet.frames[frame].pixels};
  const Field<glm::vec4> to{kCell, sheet.frames[frame + 1].pixels};
  double error = 0;
  for (int index = 0; index < kCell.x * kCell.y; ++index) {
    const vec2 at(index % kCell.x, index / kCell.x);
    const glm::vec4 shown = glm::mix(from.sample(at - motions[frame][index] * blend),
                                     to.sample(at + motions[frame + 1][index] * (1 - blend)), blend);
    const glm::vec4 gap = glm::min(shown, 1.0F) - glm::min(truth.pixels[index], 1.0F);
    error += glm::dot(gap, gap);
  }
  return error;
}

}  // namespace

void run_baking(const Bench& bench) {
  constexpr double kFrameSeconds = 1.0 / 16;
  const viewer::Headless context(bench.options.cuda_device);
  print_heading("Baking, with motion vectors");
  for (const char* name : {"campfire", "fireworks", "tornado", "debris", "fountain"}) {
    Scene scene = load_scene(name, {"mesh=[]"});
    if (estimate_peak(scene).alive > 2e4) scale_to_count(scene, 2e4);
    const Bake bake(
        scene, {.grid = {4, 4}, .cell = kCell, .start = 3, .duration = 16 * kFrameSeconds, .motion_vectors = true});
    Simulation simulation(bake.scene(), bench.options);
    viewer::Renderer renderer(simulation);
    const auto draw = [&](double time, glm::ivec2 size, const View& view) {
      renderer.draw(time, size, view);
      return renderer.image();
    };
    const auto began = std::chrono::steady_clock::now();
    const BakedSheet sheet = bake.run(simulation, draw);
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - began;

    Motions projected;
    for (size_t frame = 0; frame < sheet.frames.size(); ++frame) {
      simulation.advance_to(sheet.start + static_cast<double>(frame) * kFrameSeconds);
      projected.push_back(projected_velocities(simulation, sheet.view, kFrameSeconds));
    }
    const Motions still(projected.size(), std::vector<vec2>(projected[0].size(), vec2(0)));
    std::string remark;
    for (const float blend : {0.5F, 0.25F}) {  // the vectors are fitted to the first, and have not seen the second
      glm::dvec3 errors(0);
      for (size_t frame = 0; frame + 1 < sheet.frames.size(); ++frame) {
        const Image truth = draw(sheet.start + (static_cast<double>(frame) + blend) * kFrameSeconds, kCell, sheet.view);
        const auto error = [&](const Motions& motions) { return blend_error(sheet, motions, frame, blend, truth); };
        errors += glm::dvec3(error(sheet.motions), error(projected), error(still));
      }
      const glm::dvec3 shares = glm::sqrt(errors / errors.z);
      remark += fmt::format("at {}: {}, velocities {:.2f}; ", blend, at_most(shares.x, 1, ""), shares.y);
    }
    print_row(name, std::ssize(sheet.frames), took.count(), simulation.hash(), remark);
  }
}

}  // namespace spindrift::benchmarks

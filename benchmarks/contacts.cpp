// Grains beside the usual method, and particles against a mesh of a million triangles.

#include <fmt/format.h>

#include "benchmarks/baselines/usual_grains.h"
#include "benchmarks/harness.h"
#include "host/device/arena.h"
#include "host/device/devices.h"

namespace spindrift::benchmarks {
namespace {

/// With `finer` of 2 there are eight times as many, and the pile is squeezed as hard.
Scene grains_scene(int finer) {
  Scene scene = load_scene("grains");
  const auto factor = static_cast<float>(finer);
  Emitter& emitter = scene.emitters[0];
  auto& grid = std::get<GridShape>(emitter.shape.kind);
  grid = {grid.counts * finer, grid.spacing / factor, grid.jitter / factor};
  emitter.bursts[0].count *= finer * finer * finer;
  emitter.contacts->radius /= factor;
  std::get<Gravity>(scene.forces[0].kind).acceleration.value /= factor * factor;
  return scene;
}

/// The milliseconds for one step of the usual method, from where the simulation is.
double time_usual_method(const Bench& bench, Simulation& simulation, int steps_in_round) {
  std::vector<baselines::Padded> positions;
  std::vector<baselines::Padded> velocities;
  for (const ParticleState& state : simulation.read_particles()) {
    positions.push_back({state.position});
    velocities.push_back({state.velocity});
  }
  Options options = bench.options;
  const auto device = open_device(options);
  Arena arena(*device);
  const int64_t count = std::ssize(positions);
  const auto side = static_cast<int>(1 / simulation.scene().emitters[0].contacts->radius);
  const auto cells = static_cast<size_t>(side) * side * side;
  const auto words = [&](size_t length) { return arena.allocate<uint32_t>(length); };
  const size_t scratch = device->sort_scratch_bytes(count);
  const kernels::SortArrays sort{
      {words(count), words(count)}, {words(count), words(count)}, {arena.allocate<std::byte>(scratch), scratch}};
  baselines::UsualGrains grains{.count = count,
                                .side = side,
                                .gravity = std::get<Gravity>(simulation.scene().forces[0].kind).acceleration.value.y,
                                .positions = arena.upload_writable(positions).data,
                                .velocities = arena.upload_writable(velocities).data,
                                .sorted_positions = arena.allocate<baselines::Padded>(count),
                                .sorted_velocities = arena.allocate<baselines::Padded>(count),
                                .cells = nullptr,
                                .grains = nullptr,
                                .cell_starts = words(cells),
                                .cell_ends = words(cells)};
  const auto use_side = [&](int which) { grains.cells = sort.keys[which], grains.grains = sort.values[which]; };
  return bench.time(
      [&] {
        use_side(0);
        device->for_each(count, baselines::HashGrains{grains});
        use_side(device->sort(sort, count, std::countr_zero(cells)));
        device->fill(grains.cell_starts, 0xFF, cells * sizeof(uint32_t));
        device->for_each(count, baselines::ReorderGrains{grains});
        device->for_each(count, baselines::CollideGrains{grains});
      },
      steps_in_round);
}

/// Goes to a time, and sets the pile's height against that in NVIDIA's sample.
void print_mean_height(Simulation& simulation, double seconds, double in_sample) {
  simulation.advance_to(seconds);
  const std::vector<ParticleState> states = simulation.read_particles();
  double mean = 0;
  for (const ParticleState& state : states) mean += state.position.y / static_cast<double>(states.size());
  fmt::print("Mean height at {:g} s: {:.4f}, which is from the sample's {}\n", seconds, mean,
             at_most(std::abs(mean - in_sample), 0.02, " m"));
}

/// `sample_milliseconds` is what NVIDIA's sample takes on an H100.
void run_grains(const Bench& bench, int finer, double target, double sample_milliseconds) {
  print_heading(fmt::format("Grains at {}M, from step 500", finer * finer * finer));
  Simulation simulation(grains_scene(finer), bench.options);
  simulation.advance_to(2);
  if (finer == 1) print_mean_height(simulation, 2, -0.643);
  const int64_t count = simulation.census().total.alive;
  const int steps = bench.on_gpu() ? 60 : 15;
  const double usual = time_usual_method(bench, simulation, steps);
  const double ours = bench.time([&] { simulation.advance_to(simulation.time_after(steps)); }, 1) / steps;
  print_row("Hash, sort, reorder, 27 cells", count, usual, 0, "");
  print_row("Spindrift, a step", count, ours, simulation.hash(),
            bench.on_gpu() ? fmt::format("{:.3g}x the usual method; on an H100, {}", usual / ours,
                                         at_least(sample_milliseconds / ours, target, "x NVIDIA's sample"))
                           : at_least(usual / ours, 3, "x the usual method"));
  const double frame = time_frames(bench, simulation);
  print_row("Spindrift, a step and its records", count, frame, simulation.hash(), "");
  if (finer != 1) return;
  print_mean_height(simulation, 4, -0.685);
  print_mean_height(simulation, 6, -0.702);
}

/// Every particle is inside the mesh, so each walks the hierarchy at every step, and one that leaks can be seen.
void run_mesh_collider(const Bench& bench) {
  print_heading("Inside a mesh of 1M triangles");
  Scene scene = parse_scene(R"(
    force = [{ type = "gravity" }]
    collider = [{ type = "mesh", primitive = "sphere", segments = 1002, scale = 8, bounce = 0.7 }]
    [[emitter]]
    shape = { type = "sphere", radius = 1 }
    rate = 1
    lifetime = [1, 2]
    radial_speed = [2, 12]
    blend = "additive")");
  scene.emitters[0].rate = 1e6 / 1.5;
  Simulation simulation = settled(bench, scene);
  const double milliseconds = time_frames(bench, simulation);
  const std::vector<ParticleState> states = simulation.read_particles();
  const auto leaks = std::ranges::count_if(states, [](const auto& state) { return glm::length(state.position) > 4; });
  print_row("A frame", std::ssize(states), milliseconds, simulation.hash(),
            fmt::format("{} got out{}", leaks, bench.on_gpu() ? "; " + at_most(milliseconds, 0.5, " ms") : ""));
}

}  // namespace

void run_contacts(const Bench& bench) {
  run_grains(bench, 1, 2.5, 0.604);
  if (bench.on_gpu()) run_grains(bench, 2, 2, 3.77);
  run_mesh_collider(bench);
}

}  // namespace spindrift::benchmarks

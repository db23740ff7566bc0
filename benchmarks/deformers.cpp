// Snow and the black hole on a turning sphere, so that every frame must find the extremes again.

#include <fmt/format.h>

#include "benchmarks/baselines/plain_deformers.h"
#include "benchmarks/harness.h"
#include "host/device/devices.h"
#include "host/geometry/deformer.h"

namespace spindrift::benchmarks {
namespace {

struct Effect {
  const char* name;
  bool snow;
  bool black_hole;

  /// Positions are read and written, and snow reads a normal too. The black hole reads all that twice.
  size_t bytes_for_vertex() const { return sizeof(vec3) * ((snow ? 2 : 1) * (black_hole ? 2 : 1) + 1); }
};

constexpr std::array kEffects = std::to_array<Effect>({
    {"snow", true, false},
    {"black hole", false, true},
    {"snow and black hole", true, true},
});

std::shared_ptr<const Geometry> sphere_of(double triangles) {
  return std::make_shared<Geometry>(make_primitive(Primitive::sphere, static_cast<int>(std::sqrt(triangles)) + 2));
}

Scene scene_with(const Effect& effect, std::shared_ptr<const Geometry> geometry) {
  Scene scene = parse_scene(R"(
    [[mesh]]
    primitive = "sphere"
    scale = [1, 2, 3]
    rotation.keys = [[0, [0, 0, 0]], [1000, [7000, 9000, 0]]]
    snow = { level = 0.8 }
    black_hole = { position = [0, 3, 0], control = 0.9 })");
  Mesh& mesh = scene.meshes[0];
  mesh.source.geometry = std::move(geometry);
  if (!effect.snow) mesh.snow.reset();
  if (!effect.black_hole) mesh.black_hole.reset();
  return scene;
}

uint64_t first_hash(const Bench& bench, const Scene& scene) { return Simulation(scene, bench.options).hash(); }

double time_positions(const Bench& bench, const Mesh& mesh) {
  Options options = bench.options;
  const auto device = open_device(options);
  Stages stages(*device);
  Deformer deformer(*device, stages, mesh);
  const int64_t stride = kernels::VectorPlanes::stride_for(std::ssize(mesh.source.geometry->vertices));
  const auto positions = device->allocate<float>(3 * stride);
  double seconds = 0;
  return bench.time([&] { deformer.write_positions(pose_of(mesh, seconds += 0.01), {positions.get(), stride}); });
}

double time_plain_loop(const Bench& bench, const Mesh& mesh) {
  baselines::PlainDeformers plain{{}, {}, {}, look_of(mesh, 1, 0).to_world, bench.options.threads};
  for (const Vertex& vertex : mesh.source.geometry->vertices) {
    plain.rest_positions.push_back(vertex.position);
    plain.rest_normals.push_back(vertex.normal);
  }
  plain.positions = plain.rest_positions;
  const MeshPose pose = pose_of(mesh, 1);
  return bench.time([&] {
    if (mesh.snow) plain.snow(pose.snow.direction, pose.snow.level, pose.snow.wetness, pose.snow.depth);
    if (mesh.black_hole) plain.black_hole(pose.hole.position, pose.hole.control);
  });
}

void run_positions(const Bench& bench, double vertices) {
  const auto sphere = sphere_of(2 * vertices);
  const int64_t count = std::ssize(sphere->vertices);
  for (const Effect& effect : kEffects) {
    const Scene scene = scene_with(effect, sphere);
    const double milliseconds = time_positions(bench, scene.meshes[0]);
    const double percent =
        1e5 * static_cast<double>(count * effect.bytes_for_vertex()) / milliseconds / bench.copy_bandwidth;
    std::string remark = bench.on_gpu() && vertices >= 1e7 ? at_least(percent, 80, "% of a copy")
                                                           : fmt::format("{:.3g}% of a copy", percent);
    if (!bench.on_gpu() && effect.snow != effect.black_hole) {
      remark += ", " + at_least(time_plain_loop(bench, scene.meshes[0]) / milliseconds, 2, "x a plain loop");
    }
    print_row(effect.name, count, milliseconds, first_hash(bench, scene), remark);
  }
}

}  // namespace

void run_deformers(const Bench& bench) {
  print_heading("Deformed vertices");
  for (const double vertices : bench.on_gpu() ? std::vector{1e7, 2e7} : std::vector{1e6, 1e7}) {
    run_positions(bench, vertices);
  }

  print_heading("Triangles, with new normals");
  const auto sphere = sphere_of(1e6);
  for (const Effect& effect : kEffects) {
    Simulation simulation(scene_with(effect, sphere), bench.options);
    const uint64_t hash = simulation.hash();
    const double milliseconds = time_frames(bench, simulation);
    print_row(effect.name, std::ssize(sphere->triangles), milliseconds, hash,
              bench.on_gpu() ? at_most(milliseconds, 0.1, " ms") : "");
  }
}

}  // namespace spindrift::benchmarks

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "spindrift/export.h"

namespace spindrift::cli {
namespace {

Json describe(const Census::Count& count) {
  return {{"alive", count.alive},
          {"born", to_json(count.born)},
          {"dropped", to_json(count.dropped)},
          {"events_past_limit", to_json(count.events_past_limit)}};
}

void warn_of_losses(const Scene& scene, const Census& census) {
  for (size_t index = 0; index < census.emitters.size(); ++index) {
    const Census::Count& count = census.emitters[index];
    const std::string& name = scene.emitters[index].name;
    if (count.dropped > 0)
      notice(fmt::format("{} particles of \"{}\" ran off to infinity, and were removed", *count.dropped, name));
    if (count.events_past_limit > 0) {
      notice(fmt::format("{} collisions of \"{}\" came after a sub-emitter's max_events, and gave no births",
                         *count.events_past_limit, name));
    }
  }
}

void report(Simulation& simulation, bool as_json) {
  const Census census = simulation.census();
  const Scene& scene = simulation.scene();
  warn_of_losses(scene, census);
  if (as_json) {
    Json result{{"device", describe_device(simulation.options())}, {"time", simulation.time()}};
    result.update(describe(census.total));
    result["hash"] = hex(simulation.hash());
    result["emitters"] = Json::array();
    for (size_t index = 0; index < census.emitters.size(); ++index) {
      result["emitters"]
          .emplace_back(Json{{"name", scene.emitters[index].name}})
          .update(describe(census.emitters[index]));
    }
    print_json(result);
    return;
  }
  fmt::print("at {} s: {} alive, hash {}\n", simulation.time(), census.total.alive, hex(simulation.hash()));
  for (size_t index = 0; index < census.emitters.size(); ++index) {
    const Census::Count& count = census.emitters[index];
    fmt::print("  {}: {} alive{}\n", scene.emitters[index].name, count.alive,
               count.born ? fmt::format(", {} born", *count.born) : "");
  }
}

}  // namespace

void simulate(const Arguments& arguments) {
  if (!arguments.particles.empty()) {
    check_particle_format(arguments.particles);
    arguments.require_numbered(arguments.particles);
  }
  if (!arguments.meshes.empty()) {
    check_mesh_format(arguments.meshes);
    arguments.require_numbered(arguments.meshes);
  }
  Simulation simulation = start(arguments.load(), arguments.options());
  if (!arguments.load_state.empty()) simulation.load_state(arguments.load_state);
  int64_t stops_left = arguments.stop_count();
  arguments.for_each_stop([&](const Stop& stop) {
    simulation.advance_to(stop.time);
    stop_if_interrupted();
    if (!arguments.particles.empty()) save_particles(simulation, numbered(arguments.particles, stop));
    if (!arguments.meshes.empty()) save_meshes(simulation, numbered(arguments.meshes, stop));
    const std::filesystem::path checkpoint = numbered(arguments.save_state, stop);
    const bool is_wanted = --stops_left == 0 || checkpoint != arguments.save_state;
    if (!checkpoint.empty() && is_wanted) simulation.save_state(checkpoint);
  });
  announce_device(arguments, simulation);
  report(simulation, arguments.json);
}

}  // namespace spindrift::cli

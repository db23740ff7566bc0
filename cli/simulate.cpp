#include <fmt/format.h>

#include <numeric>
#include <set>
#include <utility>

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

void report(Simulation& simulation, bool as_json) {
  const Census census = simulation.census();
  const Scene& scene = simulation.scene();
  warn_of_losses(simulation);
  const int64_t settled = std::reduce(census.settled.begin(), census.settled.end());
  if (as_json) {
    Json result{{"device", simulation.device_name()}, {"time", simulation.time()}};
    result.update(describe(census.total));
    result["settled"] = settled;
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
  if (settled > 0) fmt::print("  {} settled on meshes\n", settled);
}

/// What `--particles` or `--meshes` writes: a file for each stop, or one animation of them all.
class Export {
 public:
  Export(const Arguments& arguments, std::string pattern, Subject subject)
      : pattern_(std::move(pattern)), subject_(subject), fps_(arguments.fps) {
    if (pattern_.empty()) return;
    (subject == Subject::particles ? check_particle_format : check_mesh_format)(pattern_);
    if (!holds_animation(pattern_)) arguments.require_numbered(pattern_);
  }

  void add(Simulation& simulation, const Stop& stop, bool is_last) {
    if (pattern_.empty()) return;
    const std::filesystem::path file = numbered(pattern_, stop);
    if (!stop.frame || !holds_animation(file)) {
      (subject_ == Subject::particles ? save_particles : save_meshes)(simulation, file);
      return;
    }
    if (!animation_) animation_.emplace(file, subject_, fps_);
    animation_->add_frame(simulation, *stop.frame);
    if (is_last || file != pattern_) std::exchange(animation_, std::nullopt)->finish();
  }

 private:
  std::string pattern_;
  Subject subject_;
  double fps_;
  std::optional<UsdAnimation> animation_;
};

void require_distinct(const std::vector<std::string>& outputs) {
  std::set<std::filesystem::path> seen;
  for (const std::string& output : outputs) {
    if (output.empty() || seen.insert(std::filesystem::absolute(output).lexically_normal()).second) continue;
    throw InputError(fmt::format("{}: two outputs have this name, and one would replace the other", output));
  }
}

}  // namespace

void simulate(const Arguments& arguments) {
  require_distinct({arguments.particles, arguments.meshes, arguments.save_state});
  Export particles(arguments, arguments.particles, Subject::particles);
  Export meshes(arguments, arguments.meshes, Subject::meshes);
  Simulation simulation = start(arguments.load(), arguments.options());
  if (!arguments.load_state.empty()) simulation.load_state(arguments.load_state);
  int64_t stops_left = arguments.stop_count();
  arguments.for_each_stop([&](const Stop& stop) {
    simulation.advance_to(stop.time);
    stop_if_interrupted();
    const bool is_last = --stops_left == 0;
    particles.add(simulation, stop, is_last);
    meshes.add(simulation, stop, is_last);
    const std::filesystem::path checkpoint = numbered(arguments.save_state, stop);
    const bool is_wanted = is_last || checkpoint != arguments.save_state;
    if (!checkpoint.empty() && is_wanted) simulation.save_state(checkpoint);
  });
  announce_device(arguments, simulation);
  report(simulation, arguments.json);
}

}  // namespace spindrift::cli

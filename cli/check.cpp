#include <fmt/format.h>

#include <cmath>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "spindrift/sheet.h"

namespace spindrift::cli {

void check(const Arguments& arguments) {
  const Scene scene = arguments.load();
  const Footprint footprint = footprint_of(scene);
  load_sprite_sheets(scene);
  const int64_t peak = std::llround(estimate_peak(scene).alive);

  if (arguments.json) {
    Json emitters = Json::array();
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
      emitters.push_back({{"name", scene.emitters[index].name}, {"slots", footprint.slots[index]}});
    }
    print_json({{"memory_bytes", footprint.state_bytes},
                {"drawing_bytes", footprint.drawing_bytes},
                {"peak_alive", peak},
                {"emitters", emitters},
                {"forces", scene.forces.size()},
                {"colliders", scene.colliders.size()}});
    return;
  }
  fmt::print("{} is valid\n", arguments.scene);
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    fmt::print("  emitter {}: room for {} particles\n", scene.emitters[index].name, footprint.slots[index]);
  }
  fmt::print("  forces: {}, colliders: {}\n", scene.forces.size(), scene.colliders.size());
  fmt::print("  about {} alive at the peak\n", peak);
  fmt::print("  memory: {:.1f} MB to simulate, and {:.1f} MB more to draw\n",
             static_cast<double>(footprint.state_bytes) / 1e6, static_cast<double>(footprint.drawing_bytes) / 1e6);
}

}  // namespace spindrift::cli

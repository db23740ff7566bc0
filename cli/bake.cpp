#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/drawing.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "spindrift/baking.h"

namespace spindrift::cli {
namespace {

BakedSheet draw_sheet(const Arguments& arguments, const Bake& plan) {
  Simulation simulation = start(plan.scene(), arguments.options());
  viewer::Renderer renderer(simulation, render_options(arguments));
  Progress progress(plan.likely_pictures());
  int64_t pictures = 0;
  BakedSheet sheet = plan.run(simulation, [&](double time, glm::ivec2 size, const View& view) {
    stop_if_interrupted();
    renderer.draw(time, size, view);
    if (++pictures < plan.likely_pictures()) progress.count_one();
    return renderer.image();
  });
  announce_device(arguments, simulation);
  announce_copying(simulation, renderer);
  warn_of_losses(simulation);
  return sheet;
}

}  // namespace

void bake(const Arguments& arguments) {
  const Bake plan(arguments.load(), arguments.bake_options());
  check_sheet_output(arguments.output);
  const BakedSheet sheet = draw_sheet(arguments, plan);
  stop_if_interrupted();
  std::optional<AlphaMode> alpha;
  if (!arguments.alpha.empty()) alpha = arguments.alpha == "straight" ? AlphaMode::straight : AlphaMode::premultiplied;
  const SavedSheet saved = save_sheet(sheet, arguments.output, alpha);

  Json files = Json::array();
  for (const std::filesystem::path& file : saved.files) files.push_back(file.string());
  if (!saved.notice.empty()) notice(saved.notice);
  if (!arguments.json) return notice(fmt::format("wrote {}", fmt::join(files.get<std::vector<std::string>>(), ", ")));
  Json result = Json::parse(saved.description);
  result["files"] = files;
  print_json(result);
}

}  // namespace spindrift::cli

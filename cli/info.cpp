#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "cli/version.h"

namespace spindrift::cli {

void info(const Arguments& arguments) {
  if (arguments.reference) {
    fmt::print("{}", scene_reference());
    return;
  }
  const Options options = arguments.options();
  std::vector<std::string> devices{describe_device(
      {.device = DeviceKind::cpu, .threads = arguments.options().threads, .vector_bits = arguments.vector_bits})};
  std::string why_no_cuda;
  try {
    for (int ordinal = 0;; ++ordinal)
      devices.push_back(describe_device({.device = DeviceKind::cuda, .cuda_device = ordinal}));
  } catch (const std::runtime_error& error) {
    if (devices.size() == 1) why_no_cuda = error.what();
  }
  Graphics graphics;
  try {
    graphics = probe_graphics(options);
  } catch (const std::runtime_error& error) {
    graphics.why_no_interop = error.what();
  }

  if (arguments.json) {
    const auto or_null = [](const std::string& text) { return text.empty() ? Json(nullptr) : Json(text); };
    print_json({{"version", version()},
                {"commit", commit()},
                {"devices", devices},
                {"why_no_cuda", or_null(why_no_cuda)},
                {"renderer", or_null(graphics.renderer)},
                {"interop", graphics.interop},
                {"why_no_interop", or_null(graphics.why_no_interop)},
                {"scenes", built_in_scenes()}});
    return;
  }
  fmt::print("Spindrift {}\ndevices:  {}{}\n", version(), fmt::join(devices, ", "),
             why_no_cuda.empty() ? "" : "; " + why_no_cuda);
  fmt::print("OpenGL:   {}\n", graphics.renderer.empty() ? "none" : graphics.renderer);
  fmt::print("interop:  {}\n", graphics.interop ? "works" : "no: " + graphics.why_no_interop);
  fmt::print("scenes:   {}\n", fmt::join(built_in_scenes(), ", "));
}

}  // namespace spindrift::cli

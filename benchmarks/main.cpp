// Times Spindrift beside its baselines, in one run, and sets each figure against its target.

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "benchmarks/harness.h"

namespace {

using namespace spindrift;
using namespace spindrift::benchmarks;

int run(int argc, char** argv) {
  std::map<std::string, void (*)(const Bench&)> suites{{"frames", &run_frames},       {"features", &run_features},
                                                       {"deformers", &run_deformers}, {"contacts", &run_contacts},
                                                       {"exports", &run_exports},     {"small", &run_small_scenes}};
#if SPINDRIFT_HAS_VIEWER
  suites.insert({{"reload", &run_reload},
                 {"baking", &run_baking},
                 {"pictures", &run_pictures},
                 {"renders", &run_renders},
                 {"starts", &run_starts}});
#endif
  const std::map<std::string, DeviceKind> devices{
      {"auto", DeviceKind::automatic}, {"cpu", DeviceKind::cpu}, {"cuda", DeviceKind::cuda}};
  std::vector<std::string> chosen;
  std::string device = "auto";
  std::vector<double> millions;
  Bench bench;
  CLI::App app("Times Spindrift beside its baselines.");
  app.add_option("suites", chosen, "All by default")->check(CLI::IsMember(suites));
  app.add_option("--device", device)->check(CLI::IsMember(devices));
  app.add_option("--threads", bench.options.threads);
  app.add_option("--vector-bits", bench.options.vector_bits)->check(CLI::IsMember({128, 256, 512}));
  app.add_option("--millions", millions, "Live particles, for `frames`")
      ->delimiter(',')
      ->check(CLI::Range(0.1, 4000.0));
  CLI11_PARSE(app, argc, argv);

  bench.options.device = devices.at(device);
  bench.options = Simulation(Scene{}, bench.options).options();
  if (millions.empty()) millions = bench.on_gpu() ? std::vector{1.0, 16.0, 100.0} : std::vector{1.0, 16.0};
  for (const double count : millions) bench.counts.push_back(count * 1e6);
  bench.copy_bandwidth = measure_copy_bandwidth(bench.options);
  fmt::print("{}; a copy moves {:.0f} GB/s\n", describe_device(bench.options), bench.copy_bandwidth / 1e9);
  for (const auto& [name, suite] : suites) {
    if (chosen.empty() || std::ranges::find(chosen, name) != chosen.end()) suite(bench);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

// A million particles in each format. The peer writes the same bytes to the same folder, ready made, in one call.

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "benchmarks/wall_time.h"
#include "spindrift/export.h"

namespace spindrift::benchmarks {

void run_exports(const Bench& bench) {
  namespace fs = std::filesystem;
  Scene scene = load_scene("fountain");
  scale_to_count(scene, 1e6);
  Simulation simulation = settled(bench, scene);
  const int64_t alive = simulation.census().total.alive;

  print_heading("Exports");
  for (const std::string extension : {".ply", ".pcache", ".csv", ".usda"}) {
    const fs::path file = fs::temp_directory_path() / fmt::format("spindrift-benchmark-{}{}", getpid(), extension);
    const auto remove = [&] { fs::remove(file); };
    const double exporting = wall_milliseconds([&] { save_particles(simulation, file); }, remove);
    std::string bytes(fs::file_size(file), '\0');
    std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    const double writing = wall_milliseconds(
        [&] { std::ofstream(file, std::ios::binary).write(bytes.data(), std::ssize(bytes)); }, remove);
    remove();
    const bool is_text = extension == ".csv" || extension == ".usda";
    const std::string verdict =
        is_text ? at_most(exporting / 1000, 1, " s") : at_least(writing / exporting, 0.5, "x its speed");
    print_row(extension, alive, exporting, simulation.hash(),
              fmt::format("{} MB, written plainly in {:.1f} ms; {}", bytes.size() / 1000000, writing, verdict));
  }
}

}  // namespace spindrift::benchmarks

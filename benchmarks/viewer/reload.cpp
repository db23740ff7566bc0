// From the save of a scene's file to the new picture, at 3 s and in a window's default size: a save that leaves the
// particles' motion as it was, and one that changes it. A scene with a history is at its tenth step, since
// after such a change it runs again from the start.

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "benchmarks/wall_time.h"
#include "viewer/headless.h"
#include "viewer/workbench.h"

namespace spindrift::benchmarks {

void run_reload(const Bench& bench) {
  namespace fs = std::filesystem;
  constexpr size_t kRounds = 3;
  constexpr glm::ivec2 kSize(1280, 720);
  const viewer::Headless context(bench.options.cuda_device);
  const fs::path copy = fs::temp_directory_path() / fmt::format("spindrift-benchmark-{}", getpid());

  print_heading("Reload");
  for (const std::string& name : built_in_scenes()) {
    FileWatch watch;
    const fs::path original = Draft({name}, watch).file();
    if (!fs::exists(copy))
      fs::copy(fs::canonical(original.parent_path().parent_path()), copy, fs::copy_options::recursive);
    const fs::path file = copy / "scenes" / original.filename();
    Draft draft({file}, watch);
    viewer::Workbench workbench(std::move(draft), watch,
                                {
                                    .simulation = bench.options,
                                },
                                kSize);
    workbench.timeline.seek(workbench.simulation().has_history() ? workbench.simulation().time_after(10) : 3);
    workbench.measures = true;
    const auto finish = [&] {
      workbench.draw(kSize);
      glFinish();
    };
    const auto catch_up = [&] {
      do finish();
      while (workbench.timeline.is_catching_up());
    };
    const std::string text = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
    int saves = 0;
    const auto time_saves = [&](const char* added) {
      const auto save = [&] {
        std::ofstream(file) << text << fmt::format(fmt::runtime(added), ++saves);
        while (!workbench.follow_files()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (!workbench.error().empty()) throw std::runtime_error(workbench.error());
        catch_up();
      };
      return wall_milliseconds(save, catch_up, kRounds);
    };
    const double looks = time_saves("\n# {}");
    const double motion = time_saves("\n[[force]]\ntype = 'gravity'\nacceleration = [0, {}e-3, 0]");
    const double turning = wall_milliseconds(finish, [&] { workbench.orbit.turn.x += 1e-3F; }, kRounds);
    print_row(name, workbench.statistics().census.total.alive, looks, 0,
              fmt::format("{}; with new motion {}; a picture alone {:.0f} ms", at_most(looks, 200, " ms"),
                          at_most(motion, 200, " ms"), turning));
  }
  fs::remove_all(copy);
}

}  // namespace spindrift::benchmarks

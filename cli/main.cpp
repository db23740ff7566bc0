// Reads the command line, runs a command, and turns its failure into one message and an exit status.

#include <CLI/CLI.hpp>

#include <cerrno>
#include <cstring>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "cli/version.h"

namespace spindrift::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr int kSignalled = 128;  // plus the signal's number, as a shell has it

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", std::string("spindrift ") + version() + " (" + commit() + ")");
    app_.require_subcommand(0, 1);

    CLI::App& viewing = add_scene_command("view", "Play and edit a scene in a window", &view);
    viewing.get_option("scene")->required(false);
    viewing.add_flag("--paused", arguments_.paused, "Start paused");
    viewing.add_option("--ui-scale", arguments_.ui_scale, "The size of the panels; by default the screen's own")
        ->check(CLI::Range(0.5, 8.0));
    viewing.add_option("--screenshots", arguments_.screenshots, "The folder for screenshots; by default this one")
        ->check(CLI::ExistingDirectory);
    viewing.add_option("--time", arguments_.time, "Start at this many seconds");
    viewing.add_option("--close-after", arguments_.close_after, "Close the window after this many seconds");
    add_picture(viewing, "1280x720");

    CLI::App& rendering = add_scene_command("render", "Draw a scene to images or a video, with no display", &render);
    add_when(rendering);
    rendering
        .add_option("-o,--output", arguments_.output,
                    "A .png or .exr, in which #### becomes the frame's number, or a .mp4, .webm or .gif")
        ->required();
    rendering.add_flag("--skip-existing", arguments_.skip_existing, "Leave out the files that are there already");
    add_picture(rendering, "1920x1080");

    CLI::App& simulating = add_scene_command("simulate", "Run a scene, and report or export its state", &simulate);
    add_when(simulating);
    simulating.add_option("--particles", arguments_.particles,
                          "Write the live particles as .csv, .ply, .usda or .pcache");
    simulating.add_option("--meshes", arguments_.meshes, "Write the deformed meshes as .obj, .ply or .usda");
    simulating.add_option("--save-state", arguments_.save_state,
                          "Write a checkpoint: of the last frame, or with #### of each");
    for (CLI::App* command : {&simulating, &rendering})
      command->add_option("--load-state", arguments_.load_state, "Start from this checkpoint; times stay absolute");

    add_bake();

    CLI::App& timing = add_scene_command("bench", "Time a frame: one step and its draw records", &bench);
    timing.add_option("--time", arguments_.time, "Start at this many seconds; by default at the scene's peak");
    timing.add_option("--frames", arguments_.timed_frames, "How many frames to time; 40 by default")
        ->check(CLI::Range(1, 100'000));
    timing.add_flag("--emitters", arguments_.by_emitter, "Also time what each emitter adds to the frame");
    timing.add_flag("--draw", arguments_.draw, "Include the picture");
    timing.add_option("--compare", arguments_.compare, "Set the times against an earlier output of --json")
        ->check(CLI::ExistingFile);
    timing.add_option("--profile-frames", arguments_.profile_frames,
                      "Have the profiler record these frames, as N or FIRST:LAST, from 0 in the steady state");
    add_picture(timing, "1920x1080");

    add_scene_command("check", "Validate a scene, and show what it holds and needs", &check);
    add_command("info", "Show the devices, the OpenGL renderer and the built-in scenes", &info)
        .add_flag("--reference", arguments_.reference, "Print every scene key, as Markdown");
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      throw InputError(std::string(error.what()) + "; see --help");
    }
    if (!app_.get_subcommands().empty()) return 0;
    std::cerr << app_.help();
    return kBadInput;
  }

 private:
  CLI::App& add_command(const char* name, const char* description, void (*command)(const Arguments&)) {
    CLI::App& app = *app_.add_subcommand(name, description)->callback([this, command] { command(arguments_); });
    app.add_option("--device", arguments_.device, "auto, cpu, cuda or cuda:N")->transform(CLI::detail::to_lower);
    CLI::Option* threads =
        app.add_option("--threads", arguments_.threads, "CPU threads, all by default; bench takes a list")
            ->check(CLI::Range(1, 1024))
            ->allow_extra_args(false);
    command == &bench ? threads->delimiter(',') : threads->expected(1);
    app.add_option("--vector-bits", arguments_.vector_bits, "The CPU's vector width; its widest by default")
        ->check(CLI::IsMember({"128", "256", "512"}));
    app.add_flag("--json", arguments_.json, "Print one JSON object");
    return app;
  }

  CLI::App& add_scene_command(const char* name, const char* description, void (*command)(const Arguments&)) {
    CLI::App& app = add_command(name, description, command);
    app.add_option("scene", arguments_.scene, "A TOML file, or the name of a built-in scene")->required();
    // Taken one at a time as plain text: CLI11 would otherwise split a value at its own brackets and commas.
    app.add_option_function<std::string>(
           "--set", [this](const std::string& setting) { arguments_.settings.push_back(setting); },
           "Set a scene value, such as emitter.fire.rate=1e6")
        ->trigger_on_parse();
    app.add_option("--count", arguments_.counts,
                   "Scale births to about this many alive, such as 16M; bench takes a list")
        ->delimiter(',')
        ->allow_extra_args(command == &bench);
    app.add_flag("--no-graph", arguments_.no_graph, "Use no CUDA graphs, so that a profiler sees each stage");
    return app;
  }

  void add_bake() {
    CLI::App& app = add_scene_command("bake", "Draw a scene as a flipbook sheet", &bake);
    BakeOptions& options = arguments_.baking;
    app.add_option("-o,--output", arguments_.output, "A .png or .exr; a .json of the same name describes it")
        ->required();
    app.add_option("--grid", arguments_.grid, "COLUMNSxROWS; 8x8 by default");
    app.add_option("--cell", arguments_.cell, "A frame's pixels, as SIDE or WIDTHxHEIGHT; 256 by default");
    app.add_option("--start", options.start, "The first frame's time; by default 0, or for a loop the steady state");
    app.add_option("--duration", options.duration, "In seconds; by default until the effect is over");
    CLI::Option* loop = app.add_flag("--loop", options.loop, "Make the last frame lead into the first");
    app.add_flag("--cross-fade", options.cross_fade, "Close the loop by fading, and not by repeating births")
        ->needs(loop);
    CLI::Option* motion =
        app.add_flag("--motion-vectors", options.motion_vectors, "Also write NAME_motion, for blending between frames");
    app.add_option("--motion-unit", arguments_.motion_unit,
                   "What they are a share of; sheet by default, and cell for Unity")
        ->transform(CLI::IsMember({"sheet", "cell"}, CLI::ignore_case))
        ->needs(motion);
    app.add_flag("--keep-camera", options.keep_camera, "Use the scene's camera, and do not fit one");
    app.add_option("--alpha", arguments_.alpha, "By default straight in a PNG, and premultiplied in an EXR")
        ->transform(CLI::IsMember({"straight", "premultiplied"}, CLI::ignore_case));
    add_drawing(app);
  }

  void add_when(CLI::App& app) {
    CLI::Option* time = app.add_option("--time", arguments_.time, "The time, in seconds");
    CLI::Option* frames =
        app.add_option("--frames", arguments_.frames, "FIRST:LAST, both included; frame n is at n / fps")
            ->excludes(time);
    app.add_option("--fps", arguments_.fps, "Frames a second; 30 by default")->needs(frames);
  }

  void add_picture(CLI::App& app, const std::string& size) {
    app.add_option("--size", arguments_.size, "WIDTHxHEIGHT; " + size + " by default");
    add_drawing(app);
  }

  void add_drawing(CLI::App& app) {
    app.add_option("--sprites", arguments_.sprites, "What draws the sprites; auto takes the faster")
        ->transform(CLI::IsMember({"auto", "gl", "compute"}, CLI::ignore_case));
    app.add_flag("--no-interop", arguments_.no_interop, "Copy each frame from CUDA to OpenGL, and share no memory");
  }

  CLI::App app_{"Spindrift simulates particle effects on an NVIDIA GPU, or on the CPU.", "spindrift"};
  Arguments arguments_;
};

int run(int argc, char** argv) {
  try {
    watch_for_interrupt();
    const int status = CommandLine().run(argc, argv);
    if (std::fflush(stdout) != 0)
      throw std::runtime_error(std::string("cannot write the output: ") + std::strerror(errno));
    return status;
  } catch (const Interrupted&) {
    notice("interrupted");
    return kSignalled + interrupting_signal();
  } catch (const InputError& error) {
    notice(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    notice("out of memory; lower --count or --size");
    return kBadInput;
  } catch (const std::exception& error) {
    notice(error.what());
    // A job scheduler signals ffmpeg too, and ffmpeg's failure may be noticed before our own signal.
    return interrupting_signal() != 0 ? kSignalled + interrupting_signal() : kFailed;
  }
}

}  // namespace
}  // namespace spindrift::cli

int main(int argc, char** argv) { return spindrift::cli::run(argc, argv); }

// A whole scene, and how to load, check and scale one.
#pragma once

#include <algorithm>
#include <map>

#include "spindrift/backdrop.h"
#include "spindrift/colliders.h"
#include "spindrift/emitter.h"
#include "spindrift/error.h"
#include "spindrift/forces.h"
#include "spindrift/mesh.h"

namespace spindrift {

struct SimulationSettings {
  int64_t seed = 1;
  double steps_per_second = 60;

  void declare(auto& key) {
    key("seed", seed, "Decides every random number.");
    key("steps_per_second", steps_per_second, "The fixed rate of steps, whatever the frame rate.", Limits{1, 1e5});
  }
};

struct Camera {
  std::optional<Animated<vec3>> position;
  std::optional<Animated<vec3>> target;
  Animated<float> fov = 45;
  std::optional<Animated<float>> ortho_height;

  void declare(auto& key) {
    key("position", position, "If not set, the view fits the scene.", Limits{-1e12, 1e12});
    key("target", target,
        "The point in the middle of the picture. If not set, the origin, or the middle of a fitted view.",
        Limits{-1e12, 1e12});
    key("fov", fov, "The vertical field of view, in degrees.", Limits{0.01, 179});
    key("ortho_height", ortho_height, "Makes the view orthographic, and this many metres high.", Limits{1e-9, 1e12});
  }
};

enum class Tonemap : uint8_t { none, filmic };
template <>
inline constexpr std::array kNames<Tonemap> = {"none", "filmic"};

struct RenderSettings {
  Color clear_color{0, 0, 0, 1};
  Animated<float> exposure;
  Animated<float> bloom;
  Tonemap tonemap = Tonemap::none;

  void declare(auto& key) {
    key("clear_color", clear_color, "Behind everything. With an alpha of 0 the picture is transparent.");
    key("exposure", exposure, "In stops: each doubles the light.", Limits{-30, 30});
    key("bloom", bloom, "The share of all light that spreads into a glow.", Limits{0, 1});
    key("tonemap", tonemap, "`none` clips light past 1. `filmic` rolls it off towards white.");
  }
};

/// Stands for a value of a scene that the caller moves from frame to frame.
struct Handle {
  int index = -1;
};

struct Scene {
  SimulationSettings simulation;
  Camera camera;
  RenderSettings render;
  Light light;
  std::vector<Background> backgrounds;
  std::vector<Emitter> emitters;
  std::vector<Force> forces;
  std::vector<Collider> colliders;
  std::vector<Mesh> meshes;

  /// Where each key was written, for messages: "emitter.0.rate" gives "fire.toml:12", and "" the file.
  std::map<std::string, std::string> origins;
  /// Where each handle starts.
  std::vector<vec3> handles;

  /// Hands a position, a rotation or another vector of an emitter, force, collider or mesh over to `Simulation::move`.
  /// The handle starts at the value, or at its first key. Copies made of the value afterwards follow the same handle.
  Handle handle_for(Animated<vec3>& value) {
    handles.push_back(value.keys.empty() ? value.value : value.keys.front().value);
    value = {{{0, handles.back()}}, false};
    value.handle = static_cast<int>(handles.size()) - 1;
    return {value.handle};
  }

  void declare(auto& key) {
    key("simulation", simulation, "Time and chance.");
    key("camera", camera, "The view.");
    key("render", render, "The picture as a whole.");
    key("light", light, "Shades meshes, and particles that are lit.");
    key("background", backgrounds, "A scrolling layer behind everything, listed from far to near.");
    key("emitter", emitters, "A source of particles.");
    key("force", forces, "Accelerates particles.");
    key("collider", colliders, "A surface that particles bounce off.");
    key("mesh", meshes, "A model, which snow and a black hole can deform.");
  }

  bool draws_meshes() const {
    return !meshes.empty() ||
           std::ranges::any_of(emitters, [](const Emitter& entry) { return entry.mesh.has_value(); });
  }
};

/// Reads a TOML file, or the built-in scene of that name, and validates it. Each of `settings` is a change
/// to make first, such as "emitter.fire.rate=1e6". Throws InputError.
Scene load_scene(const std::filesystem::path& file_or_name, const std::vector<std::string>& settings = {});

/// As `load_scene`, from text. `file` names it in messages, and its folder anchors relative paths.
Scene parse_scene(std::string_view text, const std::filesystem::path& file = "scene.toml",
                  const std::vector<std::string>& settings = {});

/// Throws InputError at the first key that is out of range or at odds with another.
void validate(const Scene& scene);

/// Validates, and gives each MeshSource that has no geometry its own. Returns notices, such as of a missing
/// texture. A Simulation does this to its copy of the scene. Throws InputError.
std::vector<std::string> load_meshes(Scene& scene);

/// Whether a mesh is a collider, collects snow or sheds particles. Removing any other mesh leaves motion unchanged.
bool moves_particles(const Scene& scene, const Mesh& mesh);

/// Scales rates and bursts so that about `count` particles are alive at the peak.
void scale_to_count(Scene& scene, double count);

/// About how many particles are alive at the peak, if none is killed, and a time when that is so.
struct Peak {
  double alive = 0;
  double time = 0;
};
Peak estimate_peak(const Scene& scene);

std::vector<std::string> built_in_scenes();

/// Every key, with its type, default, limits and description, as Markdown.
std::string scene_reference();

}  // namespace spindrift

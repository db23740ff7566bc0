// Writes results for other tools. The extension picks the format, and a file that exists is replaced whole or not at
// all. docs/exports.md has the fields.
#pragma once

#include <filesystem>

#include "spindrift/simulation.h"

namespace spindrift {

/// Throws InputError unless the extension is one that `save_particles` writes.
void check_particle_format(const std::filesystem::path& file);
/// The live particles at the simulation's present time, as .csv, .ply, .usda or .pcache.
void save_particles(Simulation& simulation, const std::filesystem::path& file);

/// Throws InputError unless the extension is one that `save_meshes` writes.
void check_mesh_format(const std::filesystem::path& file);
/// The meshes at the simulation's present time, deformed and in the world, as .obj, .ply or .usda.
void save_meshes(Simulation& simulation, const std::filesystem::path& file);

enum class Subject : uint8_t { particles, meshes };

/// Whether the file is named as USD, the one format that holds many frames.
bool holds_animation(const std::filesystem::path& file);

/// Many frames in one .usda file, which appears at `finish`. Until then they wait on disk, beside it.
class UsdAnimation {
 public:
  UsdAnimation(const std::filesystem::path& file, Subject subject, double fps);
  UsdAnimation(UsdAnimation&&) noexcept;
  UsdAnimation& operator=(UsdAnimation&&) noexcept;
  ~UsdAnimation();

  /// Adds the simulation as it is now. Frames must rise, and be of one scene.
  void add_frame(Simulation& simulation, int64_t frame);
  void finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace spindrift

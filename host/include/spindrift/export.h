// Writes results for other tools.
#pragma once

#include <filesystem>

#include "spindrift/simulation.h"

namespace spindrift {

/// Throws InputError unless the extension is one that `save_particles` writes.
void check_particle_format(const std::filesystem::path& file);

/// The live particles at the simulation's present time, as CSV. A file that exists is replaced whole or not at all.
void save_particles(Simulation& simulation, const std::filesystem::path& file);

/// Throws InputError unless the extension is one that `save_meshes` writes.
void check_mesh_format(const std::filesystem::path& file);

/// The meshes at the simulation's present time, deformed and in the world, as OBJ.
void save_meshes(Simulation& simulation, const std::filesystem::path& file);

}  // namespace spindrift

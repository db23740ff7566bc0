// A writer for each format, and what those of meshes share.
#pragma once

#include <bit>

#include "spindrift/export.h"

namespace spindrift {

static_assert(std::endian::native == std::endian::little, "binary rows are written as they lie in memory");

void save_csv(Simulation& simulation, const std::filesystem::path& file);
void save_pcache(Simulation& simulation, const std::filesystem::path& file);
void save_particle_ply(Simulation& simulation, const std::filesystem::path& file);
void save_particle_usd(Simulation& simulation, const std::filesystem::path& file);

void save_obj(Simulation& simulation, const std::filesystem::path& file);
void save_mesh_ply(Simulation& simulation, const std::filesystem::path& file);
void save_mesh_usd(Simulation& simulation, const std::filesystem::path& file);

/// Whether the mesh's scale turns its triangles inside out.
bool is_mirrored(const Mesh& mesh, double seconds);

/// Anticlockwise from outside, in the world.
inline glm::uvec3 wound(glm::uvec3 triangle, bool mirrored) {
  return mirrored ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle;
}

/// A flipbook's frame, with the blend towards the next as its fraction.
inline float cursor_of(const ParticleState& particle) { return static_cast<float>(particle.frame) + particle.blend; }

}  // namespace spindrift

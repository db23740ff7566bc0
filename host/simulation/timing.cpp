#include "spindrift/timing.h"

#include "host/simulation/parts.h"

namespace spindrift {

std::vector<StageTime> time_stages(Simulation& simulation, const std::function<void()>& work) {
  return SimulationParts::of(simulation).stages.time(work);
}

std::vector<double> time_each(Simulation& simulation, int times, const std::function<void()>& work) {
  return SimulationParts::of(simulation).stages.time_each(times, work);
}

size_t bytes_moved_by_frame(Simulation& simulation) {
  const SimulationParts& parts = SimulationParts::of(simulation);
  size_t bytes = 0;
  for (const System& system : parts.scheduler.systems()) {
    for (const int index : system.members()) {
      const kernels::Emitter& emitter = parts.emitters.lowered[index];
      const kernels::Pool& pool = emitter.pool;
      size_t shown =
          sizeof(kernels::DrawRecord) + (emitter.style.axis != kernels::Style::Axis::none ? sizeof(vec3) : 0);
      for (const auto& stepper : system.steppers()) shown += stepper->bytes_moved_for_particle(index);
      for (const kernels::ChunkHeader& header : parts.device->read(pool.headers, pool.size)) {
        const int end_column =
            pool.is_dense() ? kernels::kDenseColumns : kernels::kRingColumns - (header.has_wide_births ? 0 : 1);
        const size_t identity = (end_column - kernels::kTagColumn) * sizeof(uint32_t);
        bytes += 2 * sizeof(header) + header.used * (2 * sizeof(kernels::Particle) + identity) +
                 header.rewritten * identity + header.shown * shown;
      }
    }
  }
  return bytes;
}

}  // namespace spindrift

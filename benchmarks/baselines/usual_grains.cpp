#include "benchmarks/baselines/usual_grains.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(baselines::HashGrains);
SPINDRIFT_FOR_EACH(baselines::ReorderGrains);
SPINDRIFT_FOR_EACH(baselines::CollideGrains);

}  // namespace spindrift::kernels

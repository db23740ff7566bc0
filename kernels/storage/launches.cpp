#include "kernels/device/reductions.h"
#include "kernels/storage/census.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(ClearChunks);
SPINDRIFT_FOR_EACH(CountShown);
SPINDRIFT_REDUCE(CountAlive);
SPINDRIFT_SUM(HashParticles);

}  // namespace spindrift::kernels

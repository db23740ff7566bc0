#include "kernels/drawing/bloom.h"
#include "kernels/drawing/develop.h"
#include "kernels/launches/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(CountPairs);
SPINDRIFT_FOR_EACH(EndRound);
SPINDRIFT_FOR_EACH(WritePairs);
SPINDRIFT_FOR_EACH(FindRuns);
SPINDRIFT_FOR_EACH(Compose);
SPINDRIFT_FOR_EACH(HalveLevel);
SPINDRIFT_FOR_EACH(MixLevels);
SPINDRIFT_FOR_EACH(Develop);

}  // namespace spindrift::kernels

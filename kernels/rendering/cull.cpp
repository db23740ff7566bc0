#include "kernels/rendering/cull.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(CullSprites);
SPINDRIFT_FOR_EACH_CHUNK(ListSprites);
SPINDRIFT_FOR_EACH(MakeLaterSortKeys);
SPINDRIFT_FOR_EACH(GatherSprites);

}  // namespace spindrift::kernels

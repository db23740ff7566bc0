#include "kernels/particles/depth_order.h"

#include "kernels/launches/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(MakeDepthKeys);
SPINDRIFT_FOR_EACH(GatherRecords);

}  // namespace spindrift::kernels

#include "kernels/device/launches.h"

#include "kernels/device/store.h"
#include "kernels/simulation/depth_order.h"
#include "kernels/simulation/steering.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(Store<vec3>);
SPINDRIFT_FOR_EACH(ExtendHandleKeys);
SPINDRIFT_FOR_EACH(WriteDrawCommands);
SPINDRIFT_FOR_EACH(MakeSortKeys);
SPINDRIFT_FOR_EACH(PlaceSortKeys);
SPINDRIFT_FOR_EACH(GatherRecords);

}  // namespace spindrift::kernels

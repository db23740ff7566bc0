#include "kernels/embedding/reports.h"
#include "kernels/embedding/steering.h"
#include "kernels/launches/reductions.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(Store<vec3>);
SPINDRIFT_FOR_EACH(Store<Burst>);
SPINDRIFT_FOR_EACH(ExtendTrails);
SPINDRIFT_FOR_EACH(WriteDrawCommands);
SPINDRIFT_FOR_EACH(GatherReports);
SPINDRIFT_REDUCE(CountAlive);

}  // namespace spindrift::kernels

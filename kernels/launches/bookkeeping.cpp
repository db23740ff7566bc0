#include "kernels/launches/reductions.h"
#include "kernels/particles/census.h"
#include "kernels/particles/plan.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(PlanPass);
SPINDRIFT_FOR_EACH(PlanSteps);
SPINDRIFT_FOR_EACH(ClearChunks);
SPINDRIFT_FOR_EACH(ForgetPreviewedEvents);
SPINDRIFT_FOR_EACH(CountShown);
SPINDRIFT_SUM(HashParticles);

}  // namespace spindrift::kernels

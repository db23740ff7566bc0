#include "kernels/steppers/plan.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(PlanPass);

}  // namespace spindrift::kernels

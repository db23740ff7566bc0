#include "kernels/steppers/grains/contact_forces.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(SumContactForces);

}  // namespace spindrift::kernels

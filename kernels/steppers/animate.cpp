#include "kernels/steppers/animate.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(Animate);

}  // namespace spindrift::kernels

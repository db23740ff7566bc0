#include "kernels/device/stage.h"
#include "kernels/forces/apply.h"

namespace spindrift::kernels {

SPINDRIFT_STAGE(Packet, ApplyForces);

}  // namespace spindrift::kernels

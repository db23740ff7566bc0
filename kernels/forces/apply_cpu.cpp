#include "kernels/device/stage.h"
#include "kernels/forces/apply.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

SPINDRIFT_STAGE(Packet, ApplyForces);

}  // namespace spindrift::kernels

#include "kernels/device/stage.h"
#include "kernels/steppers/step.h"

namespace spindrift::kernels {

SPINDRIFT_STAGE(Packet, CommonSteps<false, true>);
SPINDRIFT_STAGE(Packet, CommonSteps<true, true>);
SPINDRIFT_STAGE(Packet, GeneralSteps<true, true>);

}  // namespace spindrift::kernels

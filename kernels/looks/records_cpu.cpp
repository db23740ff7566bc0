#include "kernels/device/stage.h"
#include "kernels/looks/outputs.h"

namespace spindrift::kernels {

SPINDRIFT_STAGE(Packet, StreamRecords<true>);

}  // namespace spindrift::kernels

#include "kernels/device/stage.h"
#include "kernels/emission/birth.h"

namespace spindrift::kernels {

SPINDRIFT_STAGE(Packet, GiveBirth<true>);

}  // namespace spindrift::kernels

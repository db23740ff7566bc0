#include "kernels/steppers/grains/move.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(MoveGrains<false>);
SPINDRIFT_FOR_EACH_CHUNK(MoveGrains<true>);

}  // namespace spindrift::kernels

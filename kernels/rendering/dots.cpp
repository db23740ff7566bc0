#include "kernels/rendering/dots.h"

#include "kernels/device/launches.h"
#include "kernels/steppers/advance.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<RingSchedule, Common, AddDots>);

}  // namespace spindrift::kernels

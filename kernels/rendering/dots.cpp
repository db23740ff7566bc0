#include "kernels/rendering/dots.h"

#include "kernels/device/reductions.h"
#include "kernels/steppers/advance.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<RingSchedule, Common, AddDots>);
SPINDRIFT_REDUCE(AuditDots);

}  // namespace spindrift::kernels

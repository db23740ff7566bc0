#include "kernels/device/launches.h"

#include "kernels/device/store.h"
#include "kernels/emission/schedule.h"
#include "kernels/emission/shedding.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(NoteTearing);
SPINDRIFT_FOR_EACH(Store<Burst>);

}  // namespace spindrift::kernels

#include "kernels/device/launches.h"

#include "kernels/neighbours/grid.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(SortIntoCells);

}  // namespace spindrift::kernels

#include "kernels/looks/rows.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(DescribeRows);

}  // namespace spindrift::kernels

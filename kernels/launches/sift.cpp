#include "kernels/drawing/sift.h"

#include "kernels/launches/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(SiftSprites);
SPINDRIFT_FOR_EACH_CHUNK(ListSprites);
SPINDRIFT_FOR_EACH(GatherSprites);

}  // namespace spindrift::kernels

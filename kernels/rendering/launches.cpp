#include "kernels/device/launches.h"

#include "kernels/rendering/bins.h"
#include "kernels/rendering/bloom.h"
#include "kernels/rendering/tone_map.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(BinSprites);
SPINDRIFT_FOR_EACH(Compose);
SPINDRIFT_FOR_EACH(HalveLevel);
SPINDRIFT_FOR_EACH(MixLevels);
SPINDRIFT_FOR_EACH(ToneMap);

}  // namespace spindrift::kernels

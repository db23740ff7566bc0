#include "kernels/collisions/collide.h"
#include "kernels/collisions/hit_plane.h"
#include "kernels/device/stage.h"

namespace spindrift::kernels {

SPINDRIFT_STAGE(Packet, HitPlane<true>);
SPINDRIFT_STAGE(Packet, Collide<true, true>);
SPINDRIFT_STAGE(Packet, WriteStepEvents);

}  // namespace spindrift::kernels

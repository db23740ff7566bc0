// Pull-push: the picture is halved down to one pixel, and each level fills its holes from the coarser one.

#include "host/images/unpremultiply.h"

namespace spindrift {

Field<glm::vec4> unpremultiplied(Field<glm::vec4> pixels, glm::vec3 if_empty) {
  const Field<glm::vec4> coarse = pixels.values.size() <= 1 ? Field<glm::vec4>{{1, 1}, {{if_empty, 0}}}
                                                            : unpremultiplied(pixels.halved(), if_empty);
  glm::vec4* pixel = pixels.values.data();
  for (int y = 0; y < pixels.size.y; ++y) {
    for (int x = 0; x < pixels.size.x; ++x, ++pixel) {
      *pixel = {pixel->a > 1e-12F ? glm::vec3(*pixel) / pixel->a : glm::vec3(coarse.sample_enlarged({x, y})), pixel->a};
    }
  }
  return pixels;
}

}  // namespace spindrift

#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <vector>

namespace spindrift {

/// A value for each pixel, with the top row first. Reads outside it clamp to the edge.
template <class T>
struct Field {
  glm::ivec2 size{0};
  std::vector<T> values;

  static Field made(glm::ivec2 size, const auto& value_at) {
    Field field{size, std::vector<T>(static_cast<size_t>(size.x) * size.y)};
    T* value = field.values.data();
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) *value++ = value_at(glm::ivec2(x, y));
    }
    return field;
  }

  const T& operator[](glm::ivec2 pixel) const {
    return values[static_cast<size_t>(std::clamp(pixel.y, 0, size.y - 1)) * size.x +
                  std::clamp(pixel.x, 0, size.x - 1)];
  }

  /// Bilinear, with the middle of each pixel at whole numbers.
  T sample(glm::vec2 place) const {
    const glm::ivec2 low = glm::floor(place);
    const glm::vec2 share = place - glm::vec2(low);
    const auto across = [&](int y) { return (*this)[{low.x, y}] * (1 - share.x) + (*this)[{low.x + 1, y}] * share.x; };
    return across(low.y) * (1 - share.y) + across(low.y + 1) * share.y;
  }

  /// By the binomial weights 1, 4, 6, 4, 1, with taps this far apart.
  Field blurred(int spacing = 1) const {
    const auto along = [](const Field& field, glm::ivec2 step) {
      return made(field.size, [&](glm::ivec2 at) {
        return (field[at - 2 * step] + field[at + 2 * step]) * 0.0625F + (field[at - step] + field[at + step]) * 0.25F +
               field[at] * 0.375F;
      });
    };
    return along(along(*this, {spacing, 0}), {0, spacing});
  }

  Field halved() const {
    return made((size + 1) / 2, [&](glm::ivec2 at) { return sample(glm::vec2(2 * at) + 0.5F); });
  }
  /// At a pixel of the field that this one was halved from.
  T sample_enlarged(glm::ivec2 pixel) const { return sample((glm::vec2(pixel) - 0.5F) / 2.0F); }
};

}  // namespace spindrift

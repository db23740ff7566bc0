#include "host/storage/attributes.h"

#include <algorithm>
#include <bit>

namespace spindrift {

void AttributeList::add(Attribute attribute) {
  const auto place =
      attribute.is_public ? std::ranges::find(attributes_, false, &Attribute::is_public) : attributes_.end();
  attributes_.insert(place, std::move(attribute));
}

void AttributeList::add(const NamedValues& values) {
  const auto bits = [](float number) { return std::bit_cast<uint32_t>(number); };
  for (const auto& [name, value] : values) {
    const vec3* vector = std::get_if<vec3>(&value);
    add({name, vector != nullptr ? std::vector{bits(vector->x), bits(vector->y), bits(vector->z)}
                                 : std::vector{bits(std::get<float>(value))}});
  }
}

std::optional<int> AttributeList::column_of(std::string_view name) const {
  int column = 0;
  for (const Attribute& attribute : attributes_) {
    if (attribute.name == name) return column;
    column += static_cast<int>(attribute.defaults.size());
  }
  return std::nullopt;
}

int AttributeList::public_columns() const {
  size_t count = 0;
  for (const Attribute& attribute : attributes_) count += attribute.is_public ? attribute.defaults.size() : 0;
  return static_cast<int>(count);
}

std::vector<uint32_t> AttributeList::defaults() const {
  std::vector<uint32_t> words;
  for (const Attribute& attribute : attributes_)
    words.insert(words.end(), attribute.defaults.begin(), attribute.defaults.end());
  return words;
}

}  // namespace spindrift

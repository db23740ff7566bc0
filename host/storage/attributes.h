// What an emitter stores for each particle, besides its position, velocity, id and birth. Pools, the hash, checkpoints,
// exports, views and the estimate of memory all go by this list.
#pragma once

#include "spindrift/values.h"

namespace spindrift {

struct Attribute {
  std::string name;
  std::vector<uint32_t> defaults;  // the bits of each of its columns, in a newborn
  /// A public one is floats, and is hashed, exported and viewed. Any other is bookkeeping, and is only saved.
  bool is_public = true;
};

class AttributeList {
 public:
  /// Public attributes are kept ahead of the others, and otherwise in the order that they come.
  void add(Attribute attribute);
  void add(const NamedValues& values);

  const std::vector<Attribute>& all() const { return attributes_; }
  /// Counted from the first attribute's.
  std::optional<int> column_of(std::string_view name) const;
  int columns() const { return static_cast<int>(defaults().size()); }
  int public_columns() const;
  std::vector<uint32_t> defaults() const;

 private:
  std::vector<Attribute> attributes_;
};

}  // namespace spindrift

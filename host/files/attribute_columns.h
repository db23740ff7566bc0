#pragma once

#include "spindrift/simulation.h"

namespace spindrift {

/// The columns that attributes add to a table of all emitters' particles. Emitters share the column of a name.
class AttributeColumns {
 public:
  explicit AttributeColumns(const Simulation& simulation);

  const std::vector<std::string>& names() const { return names_; }
  /// The value in `column` for particle `row` of a piece of one emitter's particles. Null if the emitter lacks the
  /// column.
  const float* find(int emitter, std::span<const float> numbers, size_t row, size_t column) const {
    const Places& own = places_[emitter];
    return own.of_column[column] < 0 ? nullptr : &numbers[row * own.numbers + own.of_column[column]];
  }
  /// For the header of a PLY file or a point cache.
  std::string as_properties() const;

 private:
  struct Places {
    size_t numbers;
    std::vector<int> of_column;
  };

  std::vector<std::string> names_;
  std::vector<Places> places_;
};

}  // namespace spindrift

#include "host/files/attribute_columns.h"

#include <algorithm>

#include "host/scene/attribute_names.h"

namespace spindrift {

AttributeColumns::AttributeColumns(const Simulation& simulation) {
  std::vector<std::vector<std::string>> of_emitters(simulation.scene().emitters.size());
  std::map<std::string, size_t> columns;
  for (size_t emitter = 0; emitter < of_emitters.size(); ++emitter) {
    for (const auto& [name, numbers] : simulation.attributes(emitter))
      std::ranges::copy(column_names(name, numbers), std::back_inserter(of_emitters[emitter]));
    for (const std::string& name : of_emitters[emitter]) {
      if (columns.try_emplace(name, names_.size()).second) names_.push_back(name);
    }
  }
  for (const std::vector<std::string>& own : of_emitters) {
    Places& places = places_.emplace_back(Places{own.size(), std::vector(names_.size(), -1)});
    for (int place = 0; place < std::ssize(own); ++place) places.of_column[columns.at(own[place])] = place;
  }
}

std::string AttributeColumns::as_properties() const {
  std::string lines;
  for (const std::string& name : names_) lines += "property float " + name + "\n";
  return lines;
}

}  // namespace spindrift

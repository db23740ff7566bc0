// A scene's keys as plain data, for a user interface to show and change. They follow from the keys' declarations.
#pragma once

#include "spindrift/scene.h"

namespace spindrift {

struct Control {
  enum class Kind : uint8_t {
    number,
    whole_number,
    color,
    flag,
    choice,  // of an enum
    type,    // a choice that decides the other keys of its table
    text,    // all else, and any key that is not set
  };
  enum class Form : uint8_t { single, range, curve, animation };

  /// One value, one end of a range, or one key of a curve.
  struct Row {
    std::vector<double> numbers;  // the components; 0 or 1 for a flag; the place of a choice
    double at = 0;
  };

  std::string key;   // "rate"
  std::string path;  // "emitter.fire.rate", as `--set` takes it
  std::string description;
  Limits limits{};
  Kind kind = Kind::text;
  Form form = Form::single;
  bool loops = false;
  std::vector<Row> rows{};
  std::vector<std::string> choices{};
  std::string text{};  // as `--set` takes it; empty if the key is not set

  /// As `--set` takes it.
  std::string value() const;
  /// After one end of a range has moved, pushes the other so that they stay in order.
  void keep_in_order(size_t moved_row);
};

/// A table, or an entry of a list.
struct ControlGroup {
  std::string label;  // "camera", or "emitter fire"
  std::string path;
  std::string description;
  std::vector<Control> controls{};
  std::vector<ControlGroup> groups{};
};

/// File paths are shown relative to `folder`.
ControlGroup controls_of(const Scene& scene, const std::filesystem::path& folder = {});

}  // namespace spindrift

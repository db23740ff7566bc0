#pragma once

#include "spindrift/sheet.h"
#include "viewer/gl.h"

namespace spindrift::viewer {

/// Every level of every sheet in one texture, so that one draw reaches them all. shaders/atlas.glsl reads it.
class Atlas {
 public:
  /// Where a sheet's levels are listed, and its grid. It is laid out as the shader's.
  struct Entry {
    int first_level;
    int last_level;
    int columns;
    int last_cell;
  };

  explicit Atlas(std::span<const Sheet> sheets);

  const Entry& entry(size_t sheet) const { return entries_[sheet]; }
  void bind() const;

 private:
  std::vector<Entry> entries_;
  GlObject texture_;
  GlObject levels_;
};

}  // namespace spindrift::viewer

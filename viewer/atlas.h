#pragma once

#include "spindrift/sheet.h"
#include "viewer/gl.h"

namespace spindrift::viewer {

/// Sheets in OpenGL's memory, for shaders/atlas.glsl.
class Atlas {
 public:
  using Entry = SheetAtlas::Entry;

  explicit Atlas(const SheetAtlas& sheets);

  const Entry& entry(size_t sheet) const { return entries_[sheet]; }
  void bind() const;

 private:
  std::vector<Entry> entries_;
  GlObject texture_;
  GlObject levels_;
};

}  // namespace spindrift::viewer

// Samples flipbook cells. Filtering is done here, cell by cell, so nothing bleeds in from a neighbour.

struct Sheet {
  int first_level;
  int last_level;
  int columns;
  int last_cell;
};

layout(binding = 0) uniform sampler2DRect atlas;
layout(std430, binding = 2) readonly buffer Levels { vec4 levels[]; };  // the corner, then the size of a cell

// The column and row of a frame. A sheet of one cell shows it for every frame.
vec2 cell_of(Sheet sheet, int frame) {
  frame = min(frame, sheet.last_cell);
  return vec2(frame % sheet.columns, frame / sheet.columns);
}

// Two neighbouring levels, and the share of the coarser.
struct Detail {
  vec4 fine;
  vec4 coarse;
  float share;
};

// For a cell that covers `pixels` on the screen. One pixel gets the cell's mean.
Detail detail_for(Sheet sheet, vec2 pixels) {
  vec2 texels = levels[sheet.first_level].zw;
  vec2 shrink = texels / pixels;
  float depth = log2(max(max(shrink.x, shrink.y), 1.0)) / log2(max(max(texels.x, texels.y), 2.0));
  float level = min(depth, 1.0) * float(sheet.last_level - sheet.first_level);
  int fine = sheet.first_level + int(level);
  return Detail(levels[fine], levels[min(fine + 1, sheet.last_level)], fract(level));
}

#ifdef FRAGMENT
vec4 sample_level(vec4 level, vec2 cell, vec2 uv) {
  return texture(atlas, level.xy + cell * level.zw + clamp(uv * level.zw, vec2(0.5), level.zw - 0.5));
}

vec4 sample_cell(Detail detail, vec2 cell, vec2 uv) {
  return mix(sample_level(detail.fine, cell, uv), sample_level(detail.coarse, cell, uv), detail.share);
}

// `cells` is the frame's and the next frame's. `uv` runs from the top left. The texels are premultiplied.
vec4 sample_frames(Detail detail, vec4 cells, float blend, vec2 uv) {
  return mix(sample_cell(detail, cells.xy, uv), sample_cell(detail, cells.zw, uv), blend);
}
#endif

// Samples flipbook cells, for both OpenGL and the kernels. Filtering is done cell by cell, so nothing bleeds in
// from a neighbour. Whoever includes this supplies `level_at`, `first_texel` and `second_texel`.
//
// A `Four` is a Float4 that differs from pixel to pixel. It holds a colour, or two points, or one number four times.

// The column and row of a frame. A sheet of one cell shows it for every frame.
SPINDRIFT_PORTABLE vec2 cell_of(BORROWED(Sheet) sheet, int frame) {
  int shown = lesser(frame, sheet.last_cell);
  int row = int((float(shown) + 0.5F) / float(sheet.columns));
  return vec2(shown - row * sheet.columns, row);
}

// Chooses the mip levels for a cell that covers `pixels` on the screen. At one pixel that gives the cell's mean.
SPINDRIFT_PORTABLE Detail detail_for(BORROWED(Sheet) sheet, vec2 pixels) {
  Float4 finest = level_at(sheet.first_level);
  float shrink = greater(greater(finest[2] / pixels.x, finest[3] / pixels.y), 1.0F);
  float level = lesser(log2f(shrink) * sheet.levels_per_octave, float(sheet.last_level - sheet.first_level));
  int index = sheet.first_level + int(level);
  Float4 fine = level_at(index);
  Float4 coarse = level_at(lesser(index + 1, sheet.last_level));
  Detail detail;
  detail.corners = four(fine[0], fine[1], coarse[0], coarse[1]);
  detail.sizes = four(fine[2], fine[3], coarse[2], coarse[3]);
  detail.motion = level_at(index + sheet.motion_levels);
  detail.motion_scale = sheet.motion_scale;
  detail.share = level - float(int(level));
  detail.unused = 0.0F;
  return detail;
}

FOR_PIXELS Four within_cell(Float4 corners, Float4 sizes, Float4 cells, BORROWED(Four) uvs) {
  return lesser(greater(uvs * sizes, four(0.5F)), sizes - four(0.5F)) + mul_add(cells, sizes, corners);
}

// `uv` runs from the top left. Both it and `cell` are stored as (x, y, x, y). The texels are premultiplied.
FOR_PIXELS Four sample_frame(BORROWED(Detail) detail, Float4 cell, BORROWED(Four) uv) {
  Four places = within_cell(detail.corners, detail.sizes, cell, uv);
  return mixed(first_texel(places), second_texel(places), detail.share);
}

// `cells` and `uvs` each hold this frame's in xy, and the next frame's in zw.
FOR_PIXELS Four cross_fade(BORROWED(Detail) detail, Float4 cells, float blend, BORROWED(Four) uvs) {
  return mixed(sample_frame(detail, xyxy(cells), xyxy(uvs)), sample_frame(detail, zwzw(cells), zwzw(uvs)), blend);
}

// Follows the motion vectors from `uv` back to this frame (xy) and on to the next (zw).
FOR_PIXELS Four follow_motion(BORROWED(Detail) detail, Float4 cells, float blend, BORROWED(Four) uv) {
  Four places = within_cell(xyxy(detail.motion), zwzw(detail.motion), cells, uv);
  Four back = xyxy(first_texel(places)) * four(detail.motion_scale * -blend, vec2(0.0F));
  return mul_add(xyxy(second_texel(places)), four(vec2(0.0F), detail.motion_scale * (1.0F - blend)), back + uv);
}

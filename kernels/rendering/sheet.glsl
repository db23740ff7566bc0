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

SPINDRIFT_PORTABLE Cells cells_in(Float4 level, Float4 cells) {
  vec2 size = vec2(level[2], level[3]);
  Cells found;
  found.origins = mul_add(cells, zwzw(level), xyxy(level) + four(0.5F));
  found.scale = four(size / vec2(greater(size.x - 1.0F, 1.0F), -greater(size.y - 1.0F, 1.0F)), size - 1.0F);
  return found;
}

// Chooses the mip levels for `cells` that cover `pixels` on the screen. At one pixel that gives a cell's mean. Two
// levels are blended only in the quarter of an octave between them, so most sizes take half the fetches and none pops.
SPINDRIFT_PORTABLE Detail detail_for(BORROWED(Sheet) sheet, Float4 cells, vec2 pixels) {
  Float4 finest = level_at(sheet.first_level);
  float shrink = greater(greater(finest[2] / pixels.x, finest[3] / pixels.y), 1.0F);
  float level = lesser(log2f(shrink) * sheet.levels_per_octave, float(sheet.last_level - sheet.first_level));
  int whole = int(level + 0.375F);
  int index = sheet.first_level + whole;
  Detail detail;
  detail.fine = cells_in(level_at(index), cells);
  detail.coarse = cells_in(level_at(lesser(index + 1, sheet.last_level)), cells);
  detail.motion = cells_in(level_at(index + sheet.motion_levels), cells);
  detail.motion_scale = sheet.motion_scale * vec2(1.0F, -1.0F);
  detail.share = saturate((level - float(whole) - 0.375F) * 4.0F);
  detail.unused = 0.0F;
  return detail;
}

// `points` has this frame's in xy and the next frame's in zw, each in cells from the middle, right and up.
FOR_PIXELS Four places_in(BORROWED(Cells) cells, BORROWED(Four) points) {
  return mul_add(saturate(mul_add(points, xyxy(cells.scale), four(0.5F))), zwzw(cells.scale), cells.origins);
}

// The texels are premultiplied.
FOR_PIXELS Four sample_level(BORROWED(Cells) cells, bool fades, float blend, BORROWED(Four) points) {
  Four places = places_in(cells, points);
  return fades ? mixed(first_texel(places), second_texel(places), blend) : first_texel(places);
}

// Follows the motion vectors from `point` back to this frame (xy) and on to the next (zw).
FOR_PIXELS Four follow_motion(BORROWED(Detail) detail, float blend, BORROWED(Four) point) {
  Four places = places_in(detail.motion, point);
  Four back = xyxy(first_texel(places)) * four(detail.motion_scale * -blend, vec2(0.0F));
  return mul_add(xyxy(second_texel(places)), four(vec2(0.0F), detail.motion_scale * (1.0F - blend)), back + point);
}

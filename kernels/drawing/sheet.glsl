// Samples flipbook cells, for both OpenGL and the kernels. Filtering is done cell by cell, so nothing bleeds in
// from a neighbour. Whoever includes this supplies `level_at`, `texel_at` and `texels_at`.

// The column and row of a frame. A sheet of one cell shows it for every frame.
SPINDRIFT_PORTABLE vec2 cell_of(BORROWED(Sheet) sheet, int frame) {
  int shown = lesser(frame, sheet.last_cell);
  int row = int((float(shown) + 0.5F) / float(sheet.columns));
  return vec2(shown - row * sheet.columns, row);
}

// For a cell that covers `pixels` on the screen. One pixel gets the cell's mean.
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

SPINDRIFT_PORTABLE Float4 within_cell(Float4 corners, Float4 sizes, Float4 cell, Float4 uv) {
  return mul_add(cell, sizes, corners) + clamped(uv * sizes, four(0.5F), sizes - four(0.5F));
}

// `uv` runs from the top left, and is given twice over. The texels are premultiplied.
SPINDRIFT_PORTABLE Float4 sample_frame(BORROWED(Detail) detail, Float4 cells, Float4 uv) {
  Float4 cell = four(cells[0], cells[1], cells[0], cells[1]);
  return texels_at(within_cell(detail.corners, detail.sizes, cell, uv), detail.share);
}

// `cells` is the frame's and the next frame's, and so are `uvs`.
SPINDRIFT_PORTABLE Float4 cross_fade(BORROWED(Detail) detail, Float4 cells, float blend, Float4 uvs) {
  Float4 next_cells = four(cells[2], cells[3], cells[2], cells[3]);
  return mixed(sample_frame(detail, cells, four(uvs[0], uvs[1], uvs[0], uvs[1])),
               sample_frame(detail, next_cells, four(uvs[2], uvs[3], uvs[2], uvs[3])), blend);
}

// Where the frame and the next frame have what is at `uv` between them.
SPINDRIFT_PORTABLE Float4 follow_motion(BORROWED(Detail) detail, Float4 cells, float blend, Float4 uv) {
  Float4 level = detail.motion;
  Float4 places = within_cell(four(level[0], level[1], level[0], level[1]),
                              four(level[2], level[3], level[2], level[3]), cells, uv);
  Float4 now = texel_at(vec2(places[0], places[1]));
  Float4 next = texel_at(vec2(places[2], places[3]));
  Float4 reach = four(detail.motion_scale * -blend, detail.motion_scale * (1.0F - blend));
  return mul_add(four(now[0], now[1], next[0], next[1]), reach, uv);
}

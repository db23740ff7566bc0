// Flipbook sheets in an atlas. This is both GLSL and C++, and has one layout in either.

struct Sheet {
  int first_level;
  int last_level;
  int columns;
  int last_cell;
  vec2 motion_scale;  // in cells; 0 with no motion vectors
  int motion_levels;  // how far after each level its motion vectors are listed
  float levels_per_octave;
};

// Two frames' cells in one mip level.
struct Cells {
  Float4 origins;  // the centre of each one's first texel
  Float4 scale;    // from a point to a share of the way between the outermost centres; then that way, in texels
};

// Where to sample two frames of a sheet for one size on the screen.
struct Detail {
  Cells fine;
  Cells coarse;
  Cells motion;
  vec2 motion_scale;
  float share;  // of the coarser level
  float unused;
};

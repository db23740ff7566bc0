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

// Where to sample a sheet for one size on the screen.
struct Detail {
  Float4 corners;  // of the finer of two neighbouring levels, then of the coarser
  Float4 sizes;    // of a cell in each
  Float4 motion;   // the corner, then the size of a cell
  vec2 motion_scale;
  float share;  // of the coarser
  float unused;
};

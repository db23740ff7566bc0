// Sprites on the screen. This is both GLSL and C++, and has one layout in either.

// Traits: the shading features that a sprite needs. When they are known at compile time, the unused code drops out.
const int kTwoFrames = 1;
const int kMotion = 2;
const int kCutOut = 4;
const int kLit = 8;
const int kSphere = 16;  // has a depth at each pixel
const int kFlat = 32;    // covers a pixel at most, so it has one colour
const int kLeans = 64;   // one end is nearer than the other, or is cut off
const int kTwoLevels = 128;
const int kGlows = 256;  // has a `color_add`
const int kAllTraits = 511;

// A sphere's pixel with more alpha than this hides other spheres by its own depth.
const float kSolidAlpha = 0.998F;

// A particle that is in view. Pixels count from the bottom left.
struct Sprite {
  vec2 centre;
  vec2 pixels;     // its width and height
  float distance;  // along the line of sight
  uint up;         // the direction of its top, in two signed 16-bit fractions
  uint color;      // these two as in a draw record
  uint cells;
  // For a sprite that leans, the members above describe the bounding rectangle and the middle of its visible part.
  float lean;   // how much farther its top is than its bottom
  float shown;  // the share of its length in view: from the bottom, or if negative from the top; 0 unless it leans
};

// What an emitter's sprites share.
struct Material {
  Float4 peak_color;  // with the intensity in it
  Float4 color_add;   // also with the intensity in it; w is 0
  Sheet sheet;
  int frames_played;
  int traits;
  float covering;   // 0 for light that is only added
  float sharpness;  // one over the distance in which it fades into a mesh
};

struct Lighting {
  Float4 to_light;  // in eye space; w is a sphere's mean Lambert term
  Float4 color;     // w is 0
  Float4 ambient;   // w is 1
  vec2 pixel_size;  // in metres, at the eye; and how that grows with each metre
  vec2 unused;
};

// A sprite with its per-sprite shading terms worked out.
struct Quad {
  vec2 centre;
  vec2 extent;
  Float4 axes;  // how far across and up it one pixel to the right goes, and then one pixel up
  Float4 tint;
  Float4 glow;
  Float4 taper;  // the widths of its bottom and its top, as shares of the wider; then `lean` and `shown`
  Detail detail;
  int traits;
  float blend;
  float distance;
  float sharpness;
  vec2 up;
};

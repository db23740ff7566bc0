layout(std140, binding = 0) uniform Camera {
  mat4 world_to_eye;
  mat4 projection;
  vec2 viewport;      // pixels
  float depth_error;  // metres of rounding, besides what grows with the distance
} camera;

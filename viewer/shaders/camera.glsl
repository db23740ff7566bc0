layout(std140, binding = 0) uniform Camera {
  mat4 world_to_eye;
  mat4 projection;
  vec2 viewport;  // pixels
} camera;

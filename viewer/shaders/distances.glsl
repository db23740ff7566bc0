// Turns the depths of the meshes' four samples into distances along the line of sight.

#ifdef FRAGMENT
layout(binding = 3) uniform sampler2DMS depths;
out vec4 distances;

void main() {
  mat4 projection = camera.projection;
  for (int index = 0; index < 4; ++index) {
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), index).r;
    float drawn = (projection[3][2] - depth * projection[3][3]) / (projection[2][2] - depth * projection[2][3]);
    bool is_clear = depth == projection[3][3];  // 0 with perspective, and 1 without
    // A little farther than it was drawn, so that a sprite that lies on a mesh shows.
    distances[index] = is_clear ? 2e30 : drawn + 4e-7 * abs(drawn) + camera.depth_error;
  }
}
#endif

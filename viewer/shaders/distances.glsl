// Turns the depths of the meshes' four samples into distances along the line of sight.

#ifdef FRAGMENT
layout(binding = 3) uniform sampler2DMS depths;
out vec4 distances;

void main() {
  mat4 lens = camera.projection;
  for (int index = 0; index < 4; ++index) {
    // A little farther than it was drawn, so that a sprite that lies on a mesh shows.
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), index).r * (1.0 - 4e-7);
    distances[index] = depth > 0.0 ? (lens[3][2] - depth * lens[3][3]) / (lens[2][2] - depth * lens[2][3]) : 2e30;
  }
}
#endif

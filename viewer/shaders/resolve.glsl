// Lays the mean of the meshes' samples over the picture.

#ifdef FRAGMENT
layout(binding = 1) uniform sampler2DMS samples;
out vec4 light;

void main() {
  light = vec4(0);
  for (int index = 0; index < 4; ++index) {
    light += min(texelFetch(samples, ivec2(gl_FragCoord.xy), index), 65504.0) / 4.0;  // halves overflow to infinity
  }
}
#endif

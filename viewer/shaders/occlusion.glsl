// The share of a sprite's pixel that no mesh hides. Each sample counts, so a mesh's edge stays smooth.

#if defined(FRAGMENT) && defined(BEHIND_MESHES)
layout(binding = 3) uniform sampler2DMS mesh_depths;

float unhidden_share() {
  float share = 0.0;
  for (int index = 0; index < 4; ++index) {
    share += step(texelFetch(mesh_depths, ivec2(gl_FragCoord.xy), index).r, gl_FragCoord.z) / 4.0;
  }
  return share;
}
#else
float unhidden_share() { return 1.0; }
#endif

// Draws each listed sprite as a quad in screen space. TRAITS are those of the scene's materials.

#include "sprite_types.glsl"
layout(std140, binding = 2) uniform Light { Lighting lighting; };
#include "shading.glsl"

#ifdef VERTEX
layout(std430, binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(std430, binding = 1) readonly buffer Materials { Material materials[]; };
layout(location = 0) uniform ivec2 counts;  // in an instance, and in all
flat out Quad quad;

void main() {
  int index = gl_InstanceID * counts.x + gl_VertexID / 4;
  Sprite sprite = sprites[min(index, counts.y - 1)];
  quad = make_quad(sprite, materials[material_in(sprite.cells)], TRAITS);
  vec2 offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) - 0.5) * (quad.extent + 1.0);
  vec2 corner = quad.centre + offset.x * vec2(quad.up.y, -quad.up.x) + offset.y * quad.up;
  gl_Position = vec4(2.0 * corner / camera.viewport - 1.0, index < counts.y ? 0.5 : 2.0, 1);
}
#else
layout(binding = 4) uniform sampler2D mesh_distances;
flat in Quad quad;
out vec4 light;

// Maps a distance of either sign to a depth from 0 to 1, keeping the order and nearly all the precision.
float depth_of(float distance) {
  uint bits = floatBitsToUint(distance + 0.0);
  return uintBitsToFloat(0x10000000u + ((distance < 0.0 ? ~bits : bits | 0x80000000u) >> 3));
}

void main() {
  // Always take the blending path: the result is the same, and branching round a texture read costs more than it saves.
  int traits = TRAITS & (quad.traits | kTwoFrames | kTwoLevels | kMotion | kGlows);
  light = shade(quad, traits, gl_FragCoord.xyxy);
  float surface = distance_at(quad, traits, gl_FragCoord.xyxy).x;
#ifdef BEHIND_MESHES
  float lean = (traits & kLeans) != 0 ? lean_at(quad, gl_FragCoord.xyxy).x : 0.0;
  light *= unhidden_share(texelFetch(mesh_distances, ivec2(gl_FragCoord.xy), 0), surface + lean, quad.sharpness);
#endif
#ifdef SPHERES
  // A translucent pixel takes the depth of the sprite's centre, so that it hides nothing drawn later.
  gl_FragDepth = depth_of(light.a > kSolidAlpha ? surface : quad.distance);
#endif
}
#endif

// Shades a mesh or a mesh particle: its image or flipbook, its normal map, the snow, and Lambert's law.
// IMAGE, FLIPBOOK and NORMAL_MAP say which textures it has, and MARKED that it has shelter, drifts or tears.

layout(std140, binding = 1) uniform Surface {
  mat4 to_world;
  vec4 tint;
  vec4 mapping;  // the tiling, then the offset
  vec3 color_add;
  float intensity;
  vec3 to_light;
  float alpha_cutoff;  // negative for a surface that blends
  vec3 light_color;
  float covering;  // 0 for light that is only added
  vec3 ambient;
  float frame_blend;
  vec3 snow_direction;
  float snow_level;
  vec3 snow_color;
  float snow_wetness;
  Sheet sheet;
  ivec2 frames;
  int frames_played;
  bool repeats;
  vec2 kept_alphas;  // this pass draws only alphas in [x, y)
  float stretch;
  bool aligned;
} surface;

#ifdef VERTEX
#define BETWEEN out
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
invariant gl_Position;
#else
#define BETWEEN in
#endif

// Directions are in the world. "Rest" is before any deformation.
BETWEEN Point {
  vec3 from_eye;
  vec3 normal;
  vec3 rest_position;
  vec3 rest_normal;
  vec2 uv;
  centroid vec4 tint;
  flat vec4 cells;
  flat float frame_blend;
#ifdef MARKED
  float exposure;
  float drift;
  float torn;
  vec3 on_model;  // in metres
#endif
} point;

#ifdef VERTEX
// Transforms a normal. It matches the inverse transpose up to length, but stays finite where a scale is 0.
vec3 turn_normal(mat3 axes, vec3 normal) {
  axes /= max(max(length(axes[0]), length(axes[1])), max(length(axes[2]), 1e-18));
  vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
  return turned * (determinant(axes) < 0.0 ? -1.0 : 1.0) / max(length(turned), 1e-18);
}

void put_vertex(vec3 position, vec3 normal, vec4 tint, ivec2 frames, float frame_blend) {
  vec4 seen = camera.world_to_eye * vec4(position, 1);
  gl_Position = camera.projection * seen;
  point.from_eye = seen.xyz * mat3(camera.world_to_eye);
  point.normal = point.rest_normal = normal;
  point.rest_position = point.from_eye;
  point.uv = vertex_uv * surface.mapping.xy + surface.mapping.zw;
  point.tint = tint * vertex_color * surface.tint;
  point.cells = vec4(cell_of(surface.sheet, frames.x), cell_of(surface.sheet, frames.y));
  point.frame_blend = frame_blend;
}
#else
layout(binding = 1) uniform sampler2D image;
layout(binding = 2) uniform sampler2D normal_map;
out vec4 light;

vec3 unit(vec3 v) { return v / max(length(v), 1e-18); }

vec4 read_image() {
  vec2 uv = vec2(point.uv.x, 1.0 - point.uv.y);
#if defined(FLIPBOOK)
  vec2 pixels = 1.0 / max(vec2(length(vec2(dFdx(uv.x), dFdy(uv.x))), length(vec2(dFdx(uv.y), dFdy(uv.y)))), 1e-9);
  return sample_frames(detail_for(surface.sheet, point.cells, pixels), point.frame_blend, surface.repeats ? fract(uv) : uv);
#elif defined(IMAGE)
  return texture(image, uv);
#else
  return vec4(1);
#endif
}

// The tangents come from how the position and the UVs change across the screen (Schüler, 2013), so they
// follow any deformation and need no storage.
vec3 bumped(vec3 normal, vec3 position) {
  normal = unit(normal);
#ifdef NORMAL_MAP
  vec3 bump = 2.0 * texture(normal_map, vec2(point.uv.x, 1.0 - point.uv.y)).xyz - 1.0;
  vec2 across = dFdx(point.uv);
  vec2 up = dFdy(point.uv);
  float mirror = sign(across.x * up.y - across.y * up.x);
  vec3 along_u = (dFdx(position) * up.y - dFdy(position) * across.y) * mirror;
  vec3 along_v = (dFdy(position) * across.x - dFdx(position) * up.x) * mirror;
  vec3 tangent = unit(along_u - normal * dot(normal, along_u));
  vec3 bitangent = cross(normal, tangent);
  normal = unit(mat3(tangent, bitangent * sign(dot(bitangent, along_v)), normal) * bump);
#endif
  return normal;
}

float snow_cover(vec3 normal) {
  float excess = dot(normal, surface.snow_direction) - (1.0 - surface.snow_level);
  if (surface.snow_level == 0.0) return 0.0;
  return surface.snow_wetness > 0.0 ? clamp(excess / surface.snow_wetness, 0.0, 1.0) : step(0.0, excess);
}

#ifdef MARKED
// Smooth noise from 0 to 1, with about one peak in each unit.
float ripple(vec3 at) {
  at += 0.6 * sin(2.3 * at.yzx + vec3(1, 2, 3));
  return 0.5 + dot(sin(3.0 * at), cos(3.4 * at.zxy)) / 3.0;
}

// It roughens the edges of tears and thin drifts, which would otherwise show the triangles.
float grain() {
  return 0.5 * ripple(2.0 * point.on_model) + 0.3 * ripple(5.3 * point.on_model) + 0.2 * ripple(13.0 * point.on_model);
}
#endif

void main() {
  // Every face has two sides, and the one in view is lit.
  float side = dot(point.normal, cross(dFdx(point.from_eye), dFdy(point.from_eye))) < 0.0 ? -1.0 : 1.0;
  vec3 normal = side * bumped(point.normal, point.from_eye);
  float cover = snow_cover(side * bumped(point.rest_normal, point.rest_position));
#ifdef MARKED
  float rough = clamp(grain(), 0.0, 1.0);
  if (point.torn >= min(0.2 + 1.2 * rough, 0.9999)) discard;
  cover = max(cover * point.exposure, smoothstep(0.5 * rough, 0.5 + 0.5 * rough, point.drift));
#endif

  vec4 texel = read_image();
  vec4 base = texel * vec4(point.tint.rgb, 1) * point.tint.a;
  if (surface.alpha_cutoff >= 0.0) {
    if (base.a < surface.alpha_cutoff) discard;
    base = vec4(texel.rgb / max(texel.a, 1e-6) * point.tint.rgb, 1);
  }
  if (base.a < surface.kept_alphas.x || base.a >= surface.kept_alphas.y) discard;

  vec3 albedo = mix(base.rgb, surface.snow_color * base.a, cover);
  vec3 falling = surface.ambient + surface.light_color * max(dot(normal, surface.to_light), 0.0);
  light = vec4((albedo * falling + surface.color_add * base.a) * surface.intensity, base.a * surface.covering);
}
#endif

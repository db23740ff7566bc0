// The atlas of flipbook sheets.

#include "sheet_types.glsl"

layout(binding = 0) uniform sampler2DRect atlas;
layout(std430, binding = 2) readonly buffer Levels { vec4 levels[]; };  // the corner, then the size of a cell

vec4 level_at(int index) { return levels[index]; }
vec4 first_texel(vec4 places) { return texture(atlas, places.xy); }
vec4 second_texel(vec4 places) { return texture(atlas, places.zw); }

#include "sheet.glsl"

// `uv` runs from the top left.
vec4 sample_frames(Detail detail, float blend, vec2 uv) {
  vec4 points = follow_motion(detail, blend, vec2(uv.x - 0.5, 0.5 - uv.y).xyxy);
  return mix(sample_level(detail.fine, true, blend, points), sample_level(detail.coarse, true, blend, points), detail.share);
}

// The atlas of flipbook sheets.

#include "sheet_types.glsl"

layout(binding = 0) uniform sampler2DRect atlas;
layout(std430, binding = 2) readonly buffer Levels { vec4 levels[]; };  // the corner, then the size of a cell

vec4 level_at(int index) { return levels[index]; }
vec4 first_texel(vec4 places) { return texture(atlas, places.xy); }
vec4 second_texel(vec4 places) { return texture(atlas, places.zw); }

#include "sheet.glsl"

vec4 sample_frames(Detail detail, vec4 cells, float blend, vec2 uv) {
  return cross_fade(detail, cells, blend, follow_motion(detail, cells, blend, uv.xyxy));
}

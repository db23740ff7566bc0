// One scrolling layer.

#ifdef FRAGMENT
layout(binding = 1) uniform sampler2D image;
layout(location = 0) uniform vec4 mapping;  // the tiling, then the shift
layout(location = 1) uniform vec4 tint;     // premultiplied
out vec4 light;

void main() {
  vec2 uv = gl_FragCoord.xy / camera.viewport * mapping.xy + mapping.zw;
  light = texture(image, vec2(uv.x, 1.0 - uv.y)) * tint;
}
#endif

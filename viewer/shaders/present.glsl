// Turns premultiplied linear light into sRGB with straight alpha.

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D canvas;
layout(location = 0) uniform bool for_file;  // which has its top row first, and keeps its alpha
out vec4 pixel;

void main() {
  ivec2 place = ivec2(gl_FragCoord.xy);
  if (for_file) place.y = textureSize(canvas, 0).y - 1 - place.y;
  vec4 light = clamp(texelFetch(canvas, place, 0), 0.0, 1.0);
  // Added light covers nothing, but straight alpha can only show it by covering.
  float alpha = for_file ? max(max(light.r, light.g), max(light.b, light.a)) : 1.0;
  vec3 linear = light.rgb / max(alpha, 1e-20);
  pixel = vec4(mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308))), alpha);
}
#endif

// GLSL definitions of the C++ names that the shared .glsl files under kernels/ use.

#define SPINDRIFT_PORTABLE
#define EACH_LANE(Type) Type
#define choose(first, a, b) ((first) ? (a) : (b))
#define float_from_small float
#define BORROWED(Type) Type
#define FOR_PIXELS
#define Float4 vec4
#define Four vec4
#define four vec4
#define four_bytes(word) (unpackUnorm4x8(word) * 255.0)
#define lesser min
#define greater max
#define saturate(value) clamp(value, 0.0, 1.0)
#define magnitudes abs
#define mixed mix
#define mul_add(a, b, c) ((a) * (b) + (c))
#define roots sqrt
#define log2f log2
#define float_from_bits uintBitsToFloat

vec4 xxxx(vec4 value) { return value.xxxx; }
vec4 yyyy(vec4 value) { return value.yyyy; }
vec4 wwww(vec4 value) { return value.wwww; }
vec4 xyxy(vec4 value) { return value.xyxy; }
vec4 zwzw(vec4 value) { return value.zwzw; }

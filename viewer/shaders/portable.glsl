// What the .glsl files of kernels/drawing/ take from C++ when they are compiled as that.

#define SPINDRIFT_PORTABLE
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
#define xxxx(value) (value).xxxx
#define yyyy(value) (value).yyyy
#define wwww(value) (value).wwww
#define xyxy(value) (value).xyxy
#define zwzw(value) (value).zwzw

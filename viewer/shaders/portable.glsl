// What the .glsl files of kernels/drawing/ take from C++ when they are compiled as that.

#define SPINDRIFT_PORTABLE
#define BORROWED(Type) Type
#define Float4 vec4
#define four vec4
#define four_bytes(word) (unpackUnorm4x8(word) * 255.0)
#define lesser min
#define greater max
#define clamped clamp
#define saturate(value) clamp(value, 0.0, 1.0)
#define magnitudes abs
#define mixed mix
#define mul_add(a, b, c) ((a) * (b) + (c))
#define sqrtf sqrt
#define log2f log2

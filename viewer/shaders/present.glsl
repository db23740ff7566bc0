// Shows the tone-mapped pixels that the kernels wrote.

#ifdef FRAGMENT
layout(binding = 0) uniform samplerBuffer levels;
layout(location = 0) uniform int width;
out vec4 pixel;

void main() { pixel = texelFetch(levels, int(gl_FragCoord.y) * width + int(gl_FragCoord.x)); }
#endif

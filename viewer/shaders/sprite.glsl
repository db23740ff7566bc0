// Draws each record as a quad in screen space, with premultiplied light.
//
// A pixel gets the share of it that the quad covers. A sprite smaller than a pixel is drawn one pixel wide
// and dimmed by its area, so it keeps its light and does not sparkle as it moves.

#ifdef VERTEX
#define BETWEEN out
#else
#define BETWEEN in
#endif

BETWEEN Quad {
  vec2 offset;  // pixels from the centre, along the sprite's own axes
  flat vec2 extent;
  flat vec4 tint;
  flat vec4 glow;  // color_add; then how sharply an opaque sprite is cut out, or 0
  flat vec4 cells;
  flat vec4 fine;
  flat vec4 coarse;
  flat vec2 shares;  // of the coarse level, and of the next frame
} quad;

#ifdef VERTEX
const int kAdditive = 1;
const int kOpaque = 3;
const int kAlignCamera = 0;
const int kAlignVelocity = 1;

struct Material {
  vec4 peak_color;
  vec3 color_add;
  float aspect;
  Sheet sheet;
  int frames_played;
  int blend;
  int align;
  float stretch;
};
layout(std430, binding = 1) readonly buffer Materials { Material materials[]; };

// How far on the screen, in pixels, a small step in the world takes the point at `clip`.
vec2 on_screen(vec3 step, vec4 clip) {
  vec4 change = camera.projection * (camera.world_to_eye * vec4(step, 0));
  return (change.xy - clip.xy * (change.w / clip.w)) / clip.w * camera.viewport / 2.0;
}

void main() {
  int slot = gl_VertexID / 4;
  Record record = read_record(gl_InstanceID, slot);
  vec4 clip = camera.projection * (camera.world_to_eye * vec4(record.position, 1));
  gl_Position = vec4(2, 2, 2, 1);  // outside the view
  if (record.size == 0.0 || !(clip.z >= 0.0 && clip.z <= clip.w)) return;

  Material material = materials[record.material];
  float scale = camera.projection[1][1] / clip.w * camera.viewport.y / 2.0;
  vec2 pixels = record.size * scale * vec2(1, material.aspect);
  vec2 up = vec2(0, 1);
  if (material.align != kAlignCamera) {
    vec2 along = on_screen(read_axis(gl_InstanceID, slot), clip);
    float reach = min(length(along), 1e18);
    if (reach > 1e-6) up = along / reach;
    pixels.y = material.align == kAlignVelocity ? pixels.y + material.stretch * reach : pixels.y * reach / scale;
  }
  up = up * cos(record.angle) + vec2(-up.y, up.x) * sin(record.angle);
  // Only an upright square adds up to its exact area, and one this small shows no turn.
  if (max(pixels.x, pixels.y) < 1.5) up = vec2(0, 1);

  vec2 extent = clamp(pixels, 1.0, 1e6);
  vec2 offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) - 0.5) * (extent + 1.0);
  vec2 corner = offset.x * vec2(up.y, -up.x) + offset.y * up;
  gl_Position = vec4(clip.xy / clip.w + 2.0 * corner / camera.viewport, clip.z / clip.w, 1);

  vec4 color = record.color * material.peak_color;
  vec2 filled = min(pixels, 1.0);
  float opacity = (material.blend == kOpaque ? 1.0 : color.a) * filled.x * filled.y;
  Detail detail = detail_for(material.sheet, extent);
  quad.offset = offset;
  quad.extent = extent;
  quad.tint = vec4(color.rgb, material.blend == kAdditive ? 0 : 1) * opacity;
  quad.glow = vec4(material.color_add * opacity, material.blend == kOpaque ? max(extent.x / 8.0, 1.0) : 0.0);
  quad.cells = vec4(cell_of(material.sheet, record.frame), cell_of(material.sheet, next_frame(record, material.frames_played)));
  quad.fine = detail.fine;
  quad.coarse = detail.coarse;
  quad.shares = vec2(detail.share, record.blend);
}
#else
out vec4 light;

void main() {
  vec2 uv = 0.5 + vec2(1, -1) * quad.offset / quad.extent;
  vec4 texel = sample_frames(Detail(quad.fine, quad.coarse, quad.shares.x), quad.cells, quad.shares.y, uv);
  if (quad.glow.w > 0.0) texel *= clamp((texel.a - 0.5) * quad.glow.w + 0.5, 0.0, 1.0) / max(texel.a, 1e-6);
  vec2 cover = clamp((quad.extent + 1.0) / 2.0 - abs(quad.offset), 0.0, 1.0);
  light = (texel * quad.tint + vec4(quad.glow.rgb * texel.a, 0)) * (cover.x * cover.y * unhidden_share());
}
#endif

// Shades sprites, for both OpenGL and the kernels. Whoever includes this supplies `lighting`, and sheet.glsl.
//
// A pixel gets the share of it that the quad covers. A sprite smaller than a pixel is drawn one pixel wide
// and dimmed by its area, so it keeps its light and does not sparkle as it moves.

SPINDRIFT_PORTABLE vec2 up_of(BORROWED(Sprite) sprite) {
  return vec2(int(sprite.up << 16) >> 16, int(sprite.up) >> 16) * (1.0F / 32767.0F);
}

SPINDRIFT_PORTABLE vec2 extent_of(BORROWED(Sprite) sprite) {
  return vec2(greater(sprite.pixels.x, 1.0F), greater(sprite.pixels.y, 1.0F));
}

// Lambert's law on a sphere, at a point of the disc of radius 1. Small spheres tend to their mean.
SPINDRIFT_PORTABLE Float4 falling_light(BORROWED(Quad) quad, vec2 point, float height) {
  vec2 turned = vec2(quad.up.y, -quad.up.x) * point.x + quad.up * point.y;
  float facing = turned.x * lighting.to_light[0] + turned.y * lighting.to_light[1] + height * lighting.to_light[2];
  float resolved = saturate((quad.extent.x - 1.0F) / 3.0F);
  return lighting.ambient + lighting.color * (resolved * saturate(facing) + (1.0F - resolved) * lighting.to_light[3]);
}

// `point` is in widths and heights from the centre, twice over.
SPINDRIFT_PORTABLE Fragment paint(BORROWED(Quad) quad, int traits, Float4 point) {
  Float4 uv = mul_add(point, four(1.0F, -1.0F, 1.0F, -1.0F), four(0.5F));
  if ((traits & kMotion) != 0) uv = follow_motion(quad.detail, quad.cells, quad.blend, uv);
  Float4 texel = (traits & kTwoFrames) != 0 ? cross_fade(quad.detail, quad.cells, quad.blend, uv)
                                            : sample_frame(quad.detail, quad.cells, uv);
  if ((traits & kCutOut) != 0) {
    float edge = saturate((texel[3] - 0.5F) * greater(quad.extent.x / 8.0F, 1.0F) + 0.5F);
    texel = texel * (edge / greater(texel[3], 1e-6F));
  }

  Fragment fragment;
  fragment.light = texel * quad.tint;
  fragment.distance = quad.distance;
  if ((traits & (kLit | kSphere)) != 0) {
    vec2 on_disc = vec2(point[0], point[1]) * 2.0F;
    float height = sqrtf(saturate(1.0F - on_disc.x * on_disc.x - on_disc.y * on_disc.y));
    float radius = quad.extent.x / 2.0F * (lighting.pixel_size.x + lighting.pixel_size.y * quad.distance);
    if ((traits & kLit) != 0) fragment.light = fragment.light * falling_light(quad, on_disc, height);
    if ((traits & kSphere) != 0) fragment.distance -= height * radius;
  }
  fragment.light = mul_add(quad.glow, four(texel[3]), fragment.light);
  return fragment;
}

SPINDRIFT_PORTABLE Quad make_quad(BORROWED(Sprite) sprite, BORROWED(Material) material, int allowed_traits) {
  int frame = int(sprite.cells >> 8 & 0xFFFU);
  int next_frame = frame + 1 - ((sprite.cells >> 20 & 1U) != 0U ? material.frames_played : 0);
  Float4 shares = four_bytes(sprite.color) * (1.0F / 255.0F);
  Float4 color = shares * four(shares[0], shares[1], shares[2], 1.0F) * material.peak_color;
  float filled = lesser(sprite.pixels.x, 1.0F) * lesser(sprite.pixels.y, 1.0F);
  float opacity = ((material.traits & kCutOut) != 0 ? 1.0F : color[3]) * filled;

  Quad quad;
  quad.tint = four(color[0], color[1], color[2], material.covering) * opacity;
  quad.glow = material.color_add * opacity;
  quad.cells = four(cell_of(material.sheet, frame), cell_of(material.sheet, next_frame));
  quad.centre = sprite.centre;
  quad.up = up_of(sprite);
  quad.extent = extent_of(sprite);
  quad.inverse_extent = 1.0F / quad.extent;
  quad.detail = detail_for(material.sheet, quad.extent);
  quad.distance = sprite.distance;
  quad.blend = float(sprite.cells & 0xFFU) / 256.0F;
  quad.sharpness = material.sharpness;
  quad.traits = material.traits & (quad.blend > 0.0F ? kAllTraits : ~(kTwoFrames | kMotion));
  if ((allowed_traits & kFlat) != 0 && quad.extent.x + quad.extent.y == 2.0F) {
    quad.tint = paint(quad, quad.traits, four(0.0F)).light;
    quad.traits = kFlat;
  }
  return quad;
}

SPINDRIFT_PORTABLE Fragment shade(BORROWED(Quad) quad, int traits, vec2 pixel) {
  Float4 across = four(quad.up.y, quad.up.x, quad.up.y, quad.up.x);
  Float4 upward = four(-quad.up.x, quad.up.y, -quad.up.x, quad.up.y);
  Float4 offset = mul_add(across, four(pixel.x - quad.centre.x), upward * (pixel.y - quad.centre.y));
  Float4 cover = saturate(mul_add(four(quad.extent, quad.extent), four(0.5F), four(0.5F)) - magnitudes(offset));
  Fragment fragment;
  if ((traits & kFlat) != 0) {
    fragment.light = quad.tint;
    fragment.distance = quad.distance;
  } else {
    fragment = paint(quad, traits, offset * four(quad.inverse_extent, quad.inverse_extent));
  }
  fragment.light = fragment.light * (cover[0] * cover[1]);
  return fragment;
}

// The share of a pixel that no mesh hides. Each of its four samples counts, so a mesh's edge stays smooth.
SPINDRIFT_PORTABLE float unhidden_share(Float4 meshes, float distance, float sharpness) {
  Float4 shares = saturate((meshes - four(distance)) * sharpness);
  return (shares[0] + shares[1] + shares[2] + shares[3]) / 4.0F;
}

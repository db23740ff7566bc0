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

// Of a pixel from the centre, along the sprite's own axes. Points are given twice over.
FOR_PIXELS Four offset_of(BORROWED(Quad) quad, BORROWED(Four) pixel) {
  Four gap = pixel - four(quad.centre, quad.centre);
  vec2 across = vec2(quad.up.y, quad.up.x);
  vec2 upward = vec2(-quad.up.x, quad.up.y);
  return mul_add(xxxx(gap), four(across, across), yyyy(gap) * four(upward, upward));
}

// Of a sphere over its outline, in radii. `point` is in widths and heights from the centre.
FOR_PIXELS Four height_at(BORROWED(Four) point) {
  Four squares = point * point * 4.0F;
  return roots(saturate(four(1.0F) - xxxx(squares) - yyyy(squares)));
}

// Lambert's law on a sphere. Small spheres tend to their mean, which does not sparkle.
FOR_PIXELS Four falling_light(BORROWED(Quad) quad, BORROWED(Four) point) {
  Float4 towards = lighting.to_light;
  vec2 turned = vec2(towards[0] * quad.up.y - towards[1] * quad.up.x, towards[0] * quad.up.x + towards[1] * quad.up.y);
  Four sideways = point * four(turned * 2.0F, turned * 2.0F);
  Four facing = saturate(xxxx(sideways) + yyyy(sideways) + height_at(point) * towards[2]);
  return mul_add(mixed(wwww(towards), facing, saturate((quad.extent.x - 1.0F) / 3.0F)), lighting.color, lighting.ambient);
}

FOR_PIXELS Four paint(BORROWED(Quad) quad, int traits, BORROWED(Four) point) {
  Four uv = mul_add(point, four(1.0F, -1.0F, 1.0F, -1.0F), four(0.5F));
  if ((traits & kMotion) != 0) uv = follow_motion(quad.detail, quad.cells, quad.blend, uv);
  Four texel = (traits & kTwoFrames) != 0 ? cross_fade(quad.detail, quad.cells, quad.blend, uv)
                                          : sample_frame(quad.detail, xyxy(quad.cells), uv);
  if ((traits & kCutOut) != 0) {
    Four edge = saturate((wwww(texel) - four(0.5F)) * greater(quad.extent.x / 8.0F, 1.0F) + four(0.5F));
    texel = texel * (edge / greater(wwww(texel), four(1e-6F)));
  }
  Four light = texel * quad.tint;
  if ((traits & kLit) != 0) light = light * falling_light(quad, point);
  return mul_add(wwww(texel), quad.glow, light);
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
    quad.tint = paint(quad, quad.traits, four(0.0F));
    quad.traits = kFlat;
  }
  return quad;
}

// The premultiplied light that a sprite puts on the pixel with that middle.
FOR_PIXELS Four shade(BORROWED(Quad) quad, int traits, BORROWED(Four) pixel) {
  Four offset = offset_of(quad, pixel);
  Four cover = saturate(mul_add(four(quad.extent, quad.extent), four(0.5F), four(0.5F)) - magnitudes(offset));
  cover = xxxx(cover) * yyyy(cover);
  if ((traits & kFlat) != 0) return cover * quad.tint;
  return paint(quad, traits, offset * four(quad.inverse_extent, quad.inverse_extent)) * cover;
}

// Along the line of sight.
FOR_PIXELS Four distance_at(BORROWED(Quad) quad, int traits, BORROWED(Four) pixel) {
  if ((traits & kSphere) == 0) return four(quad.distance);
  float radius = quad.extent.x / 2.0F * (lighting.pixel_size.x + lighting.pixel_size.y * quad.distance);
  return four(quad.distance) - height_at(offset_of(quad, pixel) * four(quad.inverse_extent, quad.inverse_extent)) * radius;
}

// The share of a pixel that no mesh hides. Each of its four samples counts, so a mesh's edge stays smooth.
SPINDRIFT_PORTABLE float unhidden_share(Float4 meshes, float distance, float sharpness) {
  Float4 shares = saturate((meshes - four(distance)) * sharpness);
  return (shares[0] + shares[1] + shares[2] + shares[3]) / 4.0F;
}

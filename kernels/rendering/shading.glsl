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

// A pixel's offset from the sprite's centre, in its widths and heights. Points are stored as (x, y, x, y).
FOR_PIXELS Four offset_of(BORROWED(Quad) quad, BORROWED(Four) pixel) {
  Four gap = pixel - four(quad.centre, quad.centre);
  return mul_add(xxxx(gap), xyxy(quad.axes), yyyy(gap) * zwzw(quad.axes));
}

// A sprite that tilts in depth projects to a trapezium. This is how far up the trapezium a pixel is, from 0 to 1.
FOR_PIXELS Four rise_at(BORROWED(Four) offset) { return saturate(yyyy(offset) + four(0.5F)); }

// The trapezium's width at that height, relative to its widest.
FOR_PIXELS Four width_at(BORROWED(Quad) quad, BORROWED(Four) rise) {
  return rise * (quad.taper[1] - quad.taper[0]) + four(quad.taper[0]);
}

// The perspective-correct position along the sprite at that height.
FOR_PIXELS Four along_at(BORROWED(Quad) quad, BORROWED(Four) rise) { return rise * quad.taper[1] / width_at(quad, rise); }

// How much farther away the sprite is at a pixel than at its middle.
FOR_PIXELS Four lean_at(BORROWED(Quad) quad, BORROWED(Four) pixel) {
  return (along_at(quad, rise_at(offset_of(quad, pixel))) - four(0.5F)) * quad.taper[2];
}

// A sphere's height above its silhouette, in radii. `point` is in sprite widths and heights from the centre.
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
  Four points = (traits & kMotion) != 0 ? follow_motion(quad.detail, quad.blend, point) : point;
  bool fades = (traits & kTwoFrames) != 0;
  Four texel = sample_level(quad.detail.fine, fades, quad.blend, points);
  if ((traits & kTwoLevels) != 0)
    texel = mixed(texel, sample_level(quad.detail.coarse, fades, quad.blend, points), quad.detail.share);
  if ((traits & kCutOut) != 0) {
    Four edge = saturate((wwww(texel) - four(0.5F)) * greater(quad.extent.x / 8.0F, 1.0F) + four(0.5F));
    texel = texel * (edge / greater(wwww(texel), four(1e-6F)));
  }
  Four light = texel * quad.tint;
  if ((traits & kLit) != 0) light = light * falling_light(quad, point);
  return (traits & kGlows) != 0 ? mul_add(wwww(texel), quad.glow, light) : light;
}

// The size of a pixel at that distance, in metres.
SPINDRIFT_PORTABLE float pixel_size_at(float distance) { return lighting.pixel_size.x + lighting.pixel_size.y * distance; }

SPINDRIFT_PORTABLE Quad make_quad(BORROWED(Sprite) sprite, BORROWED(Material) material, int allowed_traits) {
  int frame = frame_in(sprite.cells);
  int next_frame = next_frame_in(sprite.cells, material.frames_played);
  Float4 shares = four_bytes(sprite.color) * (1.0F / 255.0F);
  Float4 color = shares * four(shares[0], shares[1], shares[2], 1.0F) * material.peak_color;
  float filled = lesser(sprite.pixels.x, 1.0F) * lesser(sprite.pixels.y, 1.0F);
  float opacity = ((material.traits & kCutOut) != 0 ? 1.0F : color[3]) * filled;

  Quad quad;
  quad.tint = four(color[0], color[1], color[2], material.covering) * opacity;
  quad.glow = material.color_add * opacity;
  quad.centre = sprite.centre;
  quad.up = up_of(sprite);
  quad.extent = extent_of(sprite);
  vec2 inverse = 1.0F / quad.extent;
  quad.axes = four(quad.up.y, quad.up.x, -quad.up.x, quad.up.y) * four(inverse, inverse);
  quad.taper = four(1.0F, 1.0F, sprite.lean, sprite.shown);
  vec2 image_size = quad.extent;
  bool leans = (allowed_traits & kLeans) != 0 && sprite.shown != 0.0F;
  if (leans) {
    float bottom = greater(pixel_size_at(sprite.distance - sprite.lean / 2.0F), 1e-30F);
    float top = greater(pixel_size_at(sprite.distance + sprite.lean / 2.0F), 1e-30F);
    quad.taper = four(lesser(top / bottom, 1.0F), lesser(bottom / top, 1.0F), sprite.lean, sprite.shown);
    image_size *= vec2((quad.taper[0] + quad.taper[1]) / 2.0F, 1.0F / greater(sprite.shown, -sprite.shown));
  }
  quad.detail = detail_for(material.sheet, four(cell_of(material.sheet, frame), cell_of(material.sheet, next_frame)), image_size);
  quad.distance = sprite.distance;
  quad.blend = blend_in(sprite.cells);
  quad.sharpness = material.sharpness;
  int unneeded = (quad.blend > 0.0F ? 0 : kTwoFrames | kMotion) | (quad.detail.share > 0.0F ? 0 : kTwoLevels);
  quad.traits = material.traits & allowed_traits & ~(unneeded | (leans ? 0 : kLeans));
  if ((allowed_traits & kFlat) != 0 && quad.extent.x + quad.extent.y == 2.0F) {
    quad.tint = paint(quad, quad.traits, four(0.0F));
    quad.traits = kFlat;
  }
  return quad;
}

// A pixel's position from the centre of the whole sprite, in its widths and heights.
FOR_PIXELS Four point_at(BORROWED(Quad) quad, int traits, BORROWED(Four) offset) {
  if ((traits & kLeans) == 0) return offset;
  Four rise = rise_at(offset);
  float shown = greater(quad.taper[3], -quad.taper[3]);
  Four across = xxxx(offset) / greater(width_at(quad, rise), four(1.0F / quad.extent.x));
  Four upward = along_at(quad, rise) * shown + four(quad.taper[3] > 0.0F ? -0.5F : 0.5F - shown);
  return mul_add(across, four(1.0F, 0.0F, 1.0F, 0.0F), upward * four(0.0F, 1.0F, 0.0F, 1.0F));
}

// The share of a pixel that a sprite covers.
FOR_PIXELS Four cover_at(BORROWED(Quad) quad, int traits, BORROWED(Four) offset) {
  Four cover = saturate(mul_add(four(0.5F) - magnitudes(offset), four(quad.extent, quad.extent), four(0.5F)));
  if ((traits & kLeans) == 0) return xxxx(cover) * yyyy(cover);
  Four width = width_at(quad, rise_at(offset)) * quad.extent.x;
  Four across = saturate(greater(width, four(1.0F)) * 0.5F + four(0.5F) - xxxx(magnitudes(offset)) * quad.extent.x);
  return across * lesser(width, four(1.0F)) * yyyy(cover);
}

// The premultiplied light at a place that the sprite covers.
FOR_PIXELS Four light_at(BORROWED(Quad) quad, int traits, BORROWED(Four) offset) {
  if ((traits & kFlat) != 0) return Four(quad.tint);
  return paint(quad, traits, point_at(quad, traits, offset));
}

// The light that a sprite puts on the pixel whose centre is `pixel`.
FOR_PIXELS Four shade(BORROWED(Quad) quad, int traits, BORROWED(Four) pixel) {
  Four offset = offset_of(quad, pixel);
  return light_at(quad, traits, offset) * cover_at(quad, traits, offset);
}

// The sprite's distance at a pixel, along the line of sight.
FOR_PIXELS Four distance_at(BORROWED(Quad) quad, int traits, BORROWED(Four) pixel) {
  if ((traits & kSphere) == 0) return four(quad.distance);
  float radius = quad.extent.x / 2.0F * pixel_size_at(quad.distance);
  return four(quad.distance) - height_at(point_at(quad, traits, offset_of(quad, pixel))) * radius;
}

// The share of a pixel that no mesh hides. Each of its four samples counts, so a mesh's edge stays smooth.
SPINDRIFT_PORTABLE float unhidden_share(Float4 meshes, float distance, float sharpness) {
  Float4 shares = saturate((meshes - four(distance)) * sharpness);
  return (shares[0] + shares[1] + shares[2] + shares[3]) / 4.0F;
}

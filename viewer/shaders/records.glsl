// Unpacks the draw records that the kernels wrote.

#ifdef VERTEX
layout(std430, binding = 0) readonly buffer Records { uint words[]; };
layout(location = 0) uniform ivec3 batch_layout;  // in words: the header, a plane, a whole batch

struct Record {
  vec3 position;
  float size;   // 0 for a slot with nothing in it
  float angle;  // radians
  vec4 color;   // shares of the material's peak
  uint cells;
};

uint record_word(int batch, int slot, int plane) {
  return words[batch * batch_layout.z + batch_layout.x + plane * batch_layout.y + slot];
}

vec3 record_vector(int batch, int slot, int plane) {
  return uintBitsToFloat(
      uvec3(record_word(batch, slot, plane), record_word(batch, slot, plane + 1), record_word(batch, slot, plane + 2)));
}

// Only for a material that has one.
vec3 read_axis(int batch, int slot) { return record_vector(batch, slot, kAxisPlane); }

Record read_record(int batch, int slot) {
  uint size_angle = slot < int(words[batch * batch_layout.z]) ? record_word(batch, slot, kSizeAnglePlane) : 0u;
  vec4 color = unpackUnorm4x8(record_word(batch, slot, kColorPlane));
  return Record(record_vector(batch, slot, kPositionPlane), size_in(size_angle), radians(360.0) * turns_in(size_angle),
                vec4(color.rgb * color.rgb, color.a), record_word(batch, slot, kCellsPlane));
}
#endif

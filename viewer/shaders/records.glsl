// Unpacks the draw records that the kernels wrote.

#ifdef VERTEX
layout(std430, binding = 0) readonly buffer Records { uint words[]; };
layout(location = 0) uniform ivec3 batch_layout;  // in words: the header, a plane, a whole batch

struct Record {
  vec3 position;
  float size;   // 0 for a slot with nothing in it
  float angle;  // radians
  vec4 color;   // shares of the material's peak
  int material;
  int frame;
  bool wraps;  // the next frame is the first of those played
  float blend;
};

uint record_word(int batch, int slot, int plane) {
  return words[batch * batch_layout.z + batch_layout.x + plane * batch_layout.y + slot];
}

vec3 record_vector(int batch, int slot, int plane) {
  return uintBitsToFloat(
      uvec3(record_word(batch, slot, plane), record_word(batch, slot, plane + 1), record_word(batch, slot, plane + 2)));
}

// Only for a material that has one.
vec3 read_axis(int batch, int slot) { return record_vector(batch, slot, 6); }

Record read_record(int batch, int slot) {
  uint size_angle = slot < int(words[batch * batch_layout.z]) ? record_word(batch, slot, 3) : 0u;
  uint size = size_angle >> 16;
  vec4 color = unpackUnorm4x8(record_word(batch, slot, 4));
  uint cells = record_word(batch, slot, 5);
  return Record(record_vector(batch, slot, 0), size == 0u ? 0.0 : uintBitsToFloat((size << 13) + (95u << 23)),
                float(size_angle & 0xFFFFu) * (radians(360.0) / 65536.0), vec4(color.rgb * color.rgb, color.a),
                int(cells >> 21), int(cells >> 8 & 0xFFFu), (cells >> 20 & 1u) != 0u, float(cells & 0xFFu) / 256.0);
}

int next_frame(Record record, int frames_played) { return record.frame + 1 - (record.wraps ? frames_played : 0); }
#endif

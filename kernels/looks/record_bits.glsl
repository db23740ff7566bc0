// The bits of a draw record. This is both GLSL and C++, and whatever writes or reads a record goes by it.

// The planes of a batch. Each is a column that holds one word of every record.
const int kPositionPlane = 0;  // three, of floats
const int kSizeAnglePlane = 3;
const int kColorPlane = 4;  // relative to the emitter's peak colour: square roots of RGB, then alpha
const int kCellsPlane = 5;
const int kAxisPlane = 6;  // three, of floats, if any emitter needs them

// The angle is in the low half, in 65,536ths of a turn. The size above it is a float with 6 bits of exponent.
const int kSizeShift = 16;
const int kSizeDroppedBits = 13;
const uint kSizeBias = 95U << 23;

// From the low bits up: the blend in 256ths, the frame, whether the next frame wraps round, and the emitter.
const int kFrameShift = 8;
const int kWrapShift = 20;
const int kMaterialShift = 21;

SPINDRIFT_PORTABLE EACH_LANE(bool) is_gap(EACH_LANE(uint) size_angle) { return size_angle >> kSizeShift == 0U; }
SPINDRIFT_PORTABLE EACH_LANE(float) size_in(EACH_LANE(uint) size_angle) {
  return choose(is_gap(size_angle), 0.0F, float_from_bits((size_angle >> kSizeShift << kSizeDroppedBits) + kSizeBias));
}
SPINDRIFT_PORTABLE EACH_LANE(float) turns_in(EACH_LANE(uint) size_angle) {
  return float_from_small(size_angle & 0xFFFFU) * (1.0F / 65536.0F);
}

SPINDRIFT_PORTABLE float blend_in(uint cells) { return float(cells & 0xFFU) / 256.0F; }
SPINDRIFT_PORTABLE int frame_in(uint cells) { return int((cells & ((1U << kWrapShift) - 1U)) >> kFrameShift); }
SPINDRIFT_PORTABLE int next_frame_in(uint cells, int frames_played) {
  return frame_in(cells) + 1 - ((cells >> kWrapShift & 1U) != 0U ? frames_played : 0);
}
SPINDRIFT_PORTABLE int material_in(uint cells) { return int(cells >> kMaterialShift); }

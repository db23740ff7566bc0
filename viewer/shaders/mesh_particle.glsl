// An instance of a mesh for each record of a batch.

#ifdef VERTEX
layout(location = 4) in int batch;

mat3 rotation_about(vec3 axis, float angle) {
  mat3 crossing = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
  return mat3(cos(angle)) + crossing * sin(angle) + outerProduct(axis, axis) * (1.0 - cos(angle));
}

// The least rotation that takes +Y to `axis`.
mat3 upright_along(vec3 axis) {
  float lean = length(axis.xz);
  return rotation_about(lean > 0.0 ? vec3(axis.z, 0, -axis.x) / lean : vec3(1, 0, 0), atan(lean, axis.y));
}

void main() {
  Record record = read_record(batch, gl_InstanceID);
  vec3 axis = read_axis(batch, gl_InstanceID);
  float speed = min(length(axis), 1e18);
  axis = speed > 1e-12 ? axis / speed : vec3(0, 1, 0);
  mat3 axes = rotation_about(axis, record.angle);
  if (surface.aligned) axes *= upright_along(axis);
  axes *= mat3(record.size, 0, 0, 0, record.size + surface.stretch * speed, 0, 0, 0, record.size);
  put_vertex(record.position + axes * vertex_position, turn_normal(axes, vertex_normal), record.color,
             ivec2(frame_in(record.cells), next_frame_in(record.cells, surface.frames_played)), blend_in(record.cells));
  if (record.size == 0.0) gl_Position = vec4(2, 2, 2, 1);  // outside the view
}
#endif

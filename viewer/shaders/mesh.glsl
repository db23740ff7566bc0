// A mesh of the scene. With DEFORMED, its positions and normals are those that the kernels wrote.

#ifdef VERTEX
#ifdef DEFORMED
layout(location = 4) in float planes[6];
#endif
#ifdef MARKED
layout(location = 10) in float marks[3];
#endif

void main() {
  vec3 offset = mat3(surface.to_world) * vertex_position;
  vec3 normal = turn_normal(mat3(surface.to_world), vertex_normal);
#ifdef DEFORMED
  put_vertex(vec3(planes[0], planes[1], planes[2]), vec3(planes[3], planes[4], planes[5]), vec4(1), surface.frames,
             surface.frame_blend);
  point.rest_position = offset;
  point.rest_normal = normal;
#else
  put_vertex(offset + surface.to_world[3].xyz, normal, vec4(1), surface.frames, surface.frame_blend);
#endif
#ifdef MARKED
  point.exposure = marks[0];
  point.drift = marks[1];
  point.torn = marks[2];
  point.on_model = vertex_position * vec3(length(surface.to_world[0].xyz), length(surface.to_world[1].xyz),
                                          length(surface.to_world[2].xyz));
#endif
}
#endif

// Writes a draw command for each batch of records, so that its count never comes back to the host.

layout(local_size_x = 64) in;

struct Command {
  uint indices;
  uint instances;
  uint first_index;
  uint base_vertex;
  uint batch;  // as the base instance
};

layout(std430, binding = 0) readonly buffer Records { uint words[]; };
layout(std430, binding = 3) writeonly buffer Commands { Command commands[]; };
layout(location = 0) uniform uvec2 batches;  // how many, and the words in each
layout(location = 1) uniform uvec2 indices;  // the first, and how many

void main() {
  uint batch = gl_GlobalInvocationID.x;
  if (batch < batches.x) commands[batch] = Command(indices.y, words[batch * batches.y], indices.x, 0u, batch);
}

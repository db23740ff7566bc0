// Writes frames straight into the caller's OpenGL buffer, and draws them with counts that the host never sees.
// Given a file's name, it saves the last picture there as a PPM.

#include <spindrift/spindrift.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "gl_context.h"

#ifdef WITH_CUDA
#include <cuda_gl_interop.h>
#endif

namespace {

constexpr int kPixels = 512;

constexpr const char* kVertexShader = R"(#version 450
layout(std430, binding = 0) readonly buffer Frame { uint words[]; };
layout(location = 0) uniform int batch_words;
out vec4 color;

uint word(int plane) { return words[gl_VertexID / 256 * batch_words + 32 + plane * 256 + gl_VertexID % 256]; }

void main() {
  vec3 position = uintBitsToFloat(uvec3(word(0), word(1), word(2)));
  bool is_gap = word(3) >> 16 == 0u;
  vec4 roots = unpackUnorm4x8(word(4));
  color = vec4(roots.rgb * roots.rgb, roots.a);
  gl_Position = is_gap ? vec4(2, 2, 2, 1) : vec4((position.xy - vec2(0.7, 1)) / 3, 0, 1);
})";

constexpr const char* kFragmentShader = R"(#version 450
in vec4 color;
out vec4 light;
void main() { light = vec4(color.rgb * color.a / 4, 1); })";

/// The simulation goes where OpenGL is: on its GPU if CUDA knows that one, and otherwise on the CPU.
spindrift::Options options_beside_gl() {
#ifdef WITH_CUDA
  unsigned count = 0;
  int device = 0;
  if (cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) == cudaSuccess && count > 0)
    return {.device = spindrift::DeviceKind::cuda, .cuda_device = device};
#endif
  return {.device = spindrift::DeviceKind::cpu};
}

/// A buffer that is lent to the simulation's device while a frame is written. It lasts until the program ends.
class Buffer {
 public:
  Buffer([[maybe_unused]] const spindrift::Options& options, size_t bytes) : bytes_(bytes) {
    glCreateBuffers(1, &name);
    glNamedBufferData(name, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW);
#ifdef WITH_CUDA
    if (options.device == spindrift::DeviceKind::cuda)
      check(cudaGraphicsGLRegisterBuffer(&resource_, name, cudaGraphicsRegisterFlagsNone));
#endif
  }

  std::span<std::byte> map() {
#ifdef WITH_CUDA
    if (resource_ != nullptr) {
      void* memory = nullptr;
      check(cudaGraphicsMapResources(1, &resource_));
      check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes_, resource_));
      return {static_cast<std::byte*>(memory), bytes_};
    }
#endif
    return {static_cast<std::byte*>(glMapNamedBuffer(name, GL_READ_WRITE)), bytes_};
  }

  void unmap() {
#ifdef WITH_CUDA
    if (resource_ != nullptr) return check(cudaGraphicsUnmapResources(1, &resource_));
#endif
    glUnmapNamedBuffer(name);
  }

  GLuint name = 0;

 private:
  size_t bytes_;
#ifdef WITH_CUDA
  static void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
  }

  cudaGraphicsResource* resource_ = nullptr;
#endif
};

void draw_frames() {
  spindrift::Simulation simulation(spindrift::load_scene("fountain", {"emitter.spray.rate=1e5"}), options_beside_gl());
  const spindrift::FrameLayout& layout = simulation.frame_layout();
  const auto batches = static_cast<size_t>(layout.sprites.batches);
  Buffer records(simulation.options(), layout.bytes);
  Buffer commands(simulation.options(), batches * sizeof(spindrift::DrawCommand));

  use_shaders(kVertexShader, kFragmentShader);
  glUniform1i(0, static_cast<GLint>(layout.batch_bytes() / sizeof(uint32_t)));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, records.name);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands.name);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);

  for (int frame = 1; frame <= 20; ++frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    const spindrift::FrameTarget target{records.map()};
    auto* list = reinterpret_cast<spindrift::DrawCommand*>(commands.map().data());
    simulation.advance_to(frame / 10.0, target);
    simulation.write_draw_commands(target, layout.sprites, {list, batches}, /*vertices_each=*/1);
    records.unmap();
    commands.unmap();
    glMultiDrawArraysIndirect(GL_POINTS, nullptr, static_cast<GLsizei>(batches), 0);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  open_gl(kPixels);
  draw_frames();

  std::vector<std::array<char, 3>> pixels(size_t{kPixels} * kPixels);
  for (size_t row = 0; row < kPixels; ++row)
    glReadPixels(0, static_cast<GLint>(kPixels - 1 - row), kPixels, 1, GL_RGB, GL_UNSIGNED_BYTE,
                 &pixels[row * kPixels]);
  std::cout << std::ranges::count_if(pixels, [](const auto& pixel) { return pixel[0] != 0; }) << " pixels are lit\n";
  if (argc < 2) return 0;
  std::ofstream file(argv[1], std::ios::binary);
  file << "P6 " << kPixels << ' ' << kPixels << " 255\n";
  if (!file.write(pixels[0].data(), 3 * std::ssize(pixels)).flush())
    throw std::runtime_error("cannot save the picture");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

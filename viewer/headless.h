#pragma once

namespace spindrift::viewer {

/// An OpenGL 4.5 context with no window or display, current for as long as this lives.
class Headless {
 public:
  /// Prefers the GPU that is this CUDA device. Throws with the cause if there is no context to be had.
  explicit Headless(int cuda_device = 0);
  Headless(const Headless&) = delete;
  Headless& operator=(const Headless&) = delete;
  ~Headless();

 private:
  bool open(void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace spindrift::viewer

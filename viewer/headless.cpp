#include "viewer/headless.h"
#include <glad/egl.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

namespace spindrift::viewer {
namespace {

/// glad looks for extensions on the default display, which a machine with no screen lacks.
template <class Function>
Function find_extension(const char* name) {
  const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
  if (function == nullptr)
    throw std::runtime_error("cannot draw: EGL has no driver (install your GPU's, or Debian's libegl-mesa0)");
  return function;
}

/// EGL numbers devices in its own way. It lists hardware before software.
std::vector<EGLDeviceEXT> devices_by_preference(int cuda_device) {
  const auto list_devices = find_extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto ask_device = find_extension<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  EGLint count = 0;
  list_devices(0, nullptr, &count);
  std::vector<EGLDeviceEXT> devices(count);
  list_devices(count, devices.data(), &count);
  std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
    EGLAttrib ordinal = -1;
    return ask_device(device, EGL_CUDA_DEVICE_NV, &ordinal) == EGL_TRUE && ordinal == cuda_device;
  });
  return devices;
}

}  // namespace

Headless::Headless(int cuda_device) {
  if (gladLoaderLoadEGL(EGL_NO_DISPLAY) == 0)
    throw std::runtime_error("cannot draw: libEGL is not installed (Debian's libegl1)");
  if (!std::ranges::any_of(devices_by_preference(cuda_device), [this](EGLDeviceEXT device) { return open(device); })) {
    throw std::runtime_error(
        "cannot draw: no EGL device offers OpenGL 4.5 (Debian's libgl1-mesa-dri does, in software)");
  }
  gladLoadGL(eglGetProcAddress);
}

bool Headless::open(void* device) {
  display_ = find_extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(EGL_PLATFORM_DEVICE_EXT,
                                                                                         device, nullptr);
  if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) return false;
  gladLoaderLoadEGL(display_);  // again, since EGL reports its version only once initialised
  constexpr std::array<EGLint, 5> kVersion{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  context_ = eglCreateContext(display_, nullptr, EGL_NO_CONTEXT, kVersion.data());
  return context_ != EGL_NO_CONTEXT && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
}

Headless::~Headless() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace spindrift::viewer

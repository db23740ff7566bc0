// The particle that both GPU baselines move.
#pragma once

#include <cuda_fp16.h>
#include <thrust/device_vector.h>

#include <cstdint>

namespace spindrift::baselines {

/// Room for the steady state and its scatter, in steps of births.
constexpr int kCapacitySteps = 95;

struct Record {
  float x, y, z;
  uint32_t size_angle, color, frame;
};

struct alignas(16) Droplet {
  float x, y, z, vx, vy, vz, age;
  uint32_t id;

  __device__ static uint32_t mix(uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x21F0AAADU;
    bits = (bits ^ (bits >> 15)) * 0x735A2D97U;
    return bits ^ (bits >> 15);
  }
  __device__ static float random(uint32_t number, uint32_t attribute) {
    return static_cast<float>(mix(number * 8 + attribute) >> 8) * 0x1p-24F;
  }
  __device__ static Droplet born(uint32_t number) {
    return {random(number, 1),
            0.1F,
            random(number, 2),
            random(number, 3) * 4 - 2,
            4 + random(number, 4),
            random(number, 5) * 4 - 2,
            0,
            number};
  }

  __device__ float lifetime() const { return 1 + random(id, 0); }

  __device__ void step() {
    constexpr float kSeconds = 1.0F / 60;
    const float dx = 2 - x;
    const float dy = 2 - y;
    const float dz = -z;
    const float nearness = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01F);
    const float pull = 3 * nearness * nearness * nearness;
    vx += (dx * pull + 0.4F * (1 - vx)) * kSeconds;
    vy += (dy * pull - 9.81F - 0.4F * vy) * kSeconds;
    vz += (dz * pull - 0.4F * vz) * kSeconds;
    x += vx * kSeconds;
    y += vy * kSeconds;
    z += vz * kSeconds;
    if (y < 0) {
      y = -y;
      vy *= -0.5F;
    }
    age += kSeconds;
  }

  __device__ Record record() const {
    const float share = __fdividef(age, lifetime());
    const float cursor = share * 63;
    const __half2_raw size_angle = __floats2half2_rn(0.1F + share * random(id, 6), age * random(id, 7));
    return {x,
            y,
            z,
            uint32_t{size_angle.y} << 16 | size_angle.x,
            static_cast<uint32_t>(255 * (1 - share)) << 24 | static_cast<uint32_t>(200 * share) << 8 | 255,
            static_cast<uint32_t>(cursor) << 16 | static_cast<uint32_t>((cursor - floorf(cursor)) * 65535)};
  }

  __device__ uint64_t hash() const { return uint64_t{mix(id ^ __float_as_uint(x))} << 32 | mix(__float_as_uint(y)); }
};

template <class T>
T* raw(thrust::device_vector<T>& values) {
  return values.data().get();
}

}  // namespace spindrift::baselines

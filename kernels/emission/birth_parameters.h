#pragma once

#include "kernels/emission/shapes.h"
#include "kernels/maths/track.h"

namespace spindrift::kernels {

struct Shedding;

/// How an emitter's particles start.
struct BirthParameters {
  Shape shape;
  Path path;
  Pose pose;  // where the path is not animated
  Uniform<vec3> velocity;
  Uniform<float> radial_speed;
  float spread_cap = 0;
  float inherit_velocity = 0;
  const Shedding* shedding = nullptr;  // if the shape is a mesh that a black hole tears
  double steps_per_second = 0;
};

}  // namespace spindrift::kernels

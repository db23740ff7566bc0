// Random scenes that mix every feature. The seed is fixed, so a failure can be run again.
#pragma once

#include <rapidcheck.h>

#include "tests/support.h"

namespace spindrift::tests {

// These three are for use within a property.
/// From 0 up to `end`, and shrinking towards 0.
int pick(int end);
double number(double low, double high);
std::string random_scene();

/// Fails the test, with the simplest case that it can find, unless the property holds in that many cases.
void check_property(int cases, const std::function<void()>& property);

/// Solid colliders, some moving and turning, within `reach` of a point at that height.
std::string random_obstacles(int count, double reach, double height = 0);

}  // namespace spindrift::tests

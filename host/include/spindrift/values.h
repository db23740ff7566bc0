// The kinds of value that a scene's keys hold.
//
// Each struct of a scene lists its keys once, in `declare`: name, member, description and limits. The
// member's initialiser is the default. Reading, `--set`, validation and the reference page all walk that list.
// Where some of a struct's keys only change how things look, `declare_motion` lists the others, and checkpoints go by
// that.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace spindrift {

using glm::vec2;
using glm::vec3;

/// sRGB, with straight alpha.
struct Color {
  float r = 1;
  float g = 1;
  float b = 1;
  float a = 1;

  bool operator==(const Color&) const = default;
};

/// A factor for each axis. A scene may give one number for all three.
struct Scale : vec3 {
  Scale(float factor = 1) : vec3(factor) {}
  Scale(vec3 factors) : vec3(factors) {}
};

/// Each particle takes its own value from between the two.
template <class T>
struct Range {
  T min{};
  T max{};

  Range() = default;
  Range(T value) : min(value), max(value) {}
  Range(T low, T high) : min(low), max(high) {}
};

template <class T>
struct CurveKey {
  double at = 0;
  T value{};
};

/// Straight between its keys, and level beyond the ends.
template <class T>
using Curve = std::vector<CurveKey<T>>;

/// A constant, or a curve over the scene's time.
template <class T>
struct Animated {
  T value{};
  Curve<T> keys;  // if there are any, `value` is not used
  bool loop = false;
  int handle = -1;  // set by Scene::handle_for

  Animated() = default;
  Animated(T constant) : value(constant) {}
  Animated(Curve<T> curve, bool loops) : keys(std::move(curve)), loop(loops) {}
};

/// The word "random", in place of a value.
struct Random {};
template <class T>
using OrRandom = std::variant<T, Random>;

/// Numbers and vectors, by name.
using NamedValues = std::map<std::string, std::variant<float, vec3>>;

/// What a number, or each number in a value, may be.
struct Limits {
  static constexpr double kLargest = 3e38;  // fits a float

  double low = -kLargest;
  double high = kLargest;
  bool excludes_low = false;
  bool allows_infinity = false;
  bool is_direction = false;  // not all zero
};

constexpr Limits kPositive{.low = 0, .excludes_low = true};
constexpr Limits kNotNegative{.low = 0};
constexpr Limits kShare{.low = 0, .high = 1};
constexpr Limits kDirection{.is_direction = true};
constexpr Limits kSceneTime{.low = 0, .high = 1e9};

/// The words for an enum's values, in order. Each enum of a scene has one.
template <class Enum>
inline constexpr std::nullptr_t kNames = nullptr;

}  // namespace spindrift

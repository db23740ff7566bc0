#include "host/scene/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/scene/keys.h"

namespace spindrift {
namespace {

constexpr size_t kMaxEntries = 2048;
constexpr size_t kMaxKeys = 100000;

class LimitChecker {
 public:
  LimitChecker(const Scene& scene, KeyPath path, Limits limits, double& largest_float)
      : scene_(scene), path_(std::move(path)), limits_(limits), largest_float_(largest_float) {}

  void operator()(std::string_view key, const auto& member, const char* /*description*/, Limits limits = {}) const {
    LimitChecker(scene_, path_ / key, limits, largest_float_).check(member);
  }
  void one_of(std::string_view /*key*/, const auto& kind, bool /*required*/) const { check(kind); }

  template <class T>
  void check(const T& value) const {
    if constexpr (Table<T>) {
      read_keys(value, *this);
    } else if constexpr (Number<T>) {
      check_number(value);
    }
  }

  template <int Length, class T>
  void check(const glm::vec<Length, T>& value) const {
    for (int index = 0; index < Length; ++index) check(value[index]);
    if (limits_.is_direction && value == glm::vec<Length, T>(0)) fail("is a direction, so it cannot be all zeros");
  }

  void check(const Scale& scale) const { check(vec3(scale)); }

  void check(const NamedValues& values) const {
    double moves_nothing = 0;
    for (const auto& [name, value] : values) LimitChecker(scene_, path_ / name, limits_, moves_nothing).check(value);
  }

  void check(const Color& color) const {
    for (const float channel : {color.r, color.g, color.b, color.a}) {
      if (channel >= 0 && channel <= 1) continue;
      fail(fmt::format("a colour's channels are from 0 to 1, not {}; for more light use intensity", channel));
    }
  }

  template <class T>
  void check(const Range<T>& range) const {
    check(range.min);
    check(range.max);
    if constexpr (Number<T>) {
      check_order(range.min, range.max);
    } else if constexpr (std::is_same_v<T, vec3>) {
      for (int axis = 0; axis < 3; ++axis) check_order(range.min[axis], range.max[axis]);
    }
  }

  template <class T>
  void check(const Curve<T>& curve) const {
    if (curve.size() > kMaxKeys) fail(fmt::format("has {} keys; the limit is {}", curve.size(), kMaxKeys));
    for (size_t index = 0; index < curve.size(); ++index) {
      if (!(std::abs(curve[index].at) <= 1e12)) fail(fmt::format("a key cannot be at {}", curve[index].at));
      if (index > 0 && curve[index].at < curve[index - 1].at) {
        fail(fmt::format("keys must be in order, but {} comes after {}", curve[index].at, curve[index - 1].at));
      }
      check(curve[index].value);
    }
  }

  template <class T>
  void check(const Animated<T>& animated) const {
    if (animated.keys.empty()) check(animated.value);
    check(animated.keys);
  }

  template <class... Kinds>
  void check(const std::variant<Kinds...>& value) const {
    std::visit([this](const auto& held) { this->check(held); }, value);
  }

  template <class T>
  void check(const std::optional<T>& value) const {
    if (value) check(*value);
  }

  template <Table T>
  void check(const std::vector<T>& entries) const {
    if (entries.size() > kMaxEntries) fail(fmt::format("has {} entries; the limit is {}", entries.size(), kMaxEntries));
    for (size_t index = 0; index < entries.size(); ++index) {
      LimitChecker(scene_, path_ / index, {}, largest_float_).check(entries[index]);
    }
  }

 private:
  template <Number T>
  void check_number(T value) const {
    const auto number = static_cast<double>(value);
    if (limits_.allows_infinity && std::isinf(number) && number > 0) return;
    if (!std::isfinite(number)) fail(fmt::format("must be a finite number, not {}", value));
    // A float is held to the limit as a float would store it.
    const auto stored = [](double limit) { return std::is_same_v<T, float> ? static_cast<float>(limit) : limit; };
    if (number < stored(limits_.low) || number > stored(limits_.high) ||
        (limits_.excludes_low && number == limits_.low)) {
      const std::string allowed = std::abs(number) > Limits::kLargest ? "smaller" : describe(limits_);
      fail(fmt::format("must be {}, not {}", allowed, value));
    }
    if (std::is_same_v<T, float>) largest_float_ = std::max(largest_float_, std::abs(number));
  }

  void check_order(auto min, auto max) const {
    if (min > max) fail(fmt::format("the min of the range, {}, is above its max, {}; swap them", min, max));
  }

  [[noreturn]] void fail(std::string_view problem) const { throw key_error(scene_, path_, problem); }

  const Scene& scene_;
  KeyPath path_;
  Limits limits_;
  double& largest_float_;
};

}  // namespace

void check_limits(const Scene& scene) {
  double largest = 0;
  LimitChecker(scene, {}, {}, largest).check(scene);
}

double largest_physical_value(const Scene& scene) {
  double largest = 0;
  const LimitChecker checker(scene, {}, {}, largest);
  checker.check(scene.emitters);
  checker.check(scene.forces);
  checker.check(scene.colliders);
  for (const Mesh& mesh : scene.meshes) {
    if (moves_particles(scene, mesh)) checker.check(mesh);
  }
  return largest;
}

std::string describe(const Limits& limits) {
  if (limits.high < Limits::kLargest) return fmt::format("from {:g} to {:g}", limits.low, limits.high);
  if (limits.low > -Limits::kLargest)
    return fmt::format("{} {:g}", limits.excludes_low ? "above" : "at least", limits.low);
  return {};
}

}  // namespace spindrift

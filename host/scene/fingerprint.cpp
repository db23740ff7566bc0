#include "host/scene/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/scene/keys.h"
#include "host/scene/mesh_links.h"

namespace spindrift {
namespace {

/// Serialises the keys of a table that affect motion and differ from their defaults, sorted by name.
class Transcript {
 public:
  template <Table T>
  static std::string of(const T& table) {
    const Transcript defaults(T{});
    std::string text;
    for (const auto& [key, value] : Transcript(table).values_) {
      if (value != defaults.values_.at(key)) text += fmt::format("{}={};", key, value);
    }
    return "{" + text + "}";
  }

  template <class T>
  static std::string of(const std::vector<T>& entries) {
    std::string text;
    for (const T& entry : entries) text += of(entry) + ",";
    return "[" + text + "]";
  }

  void operator()(std::string_view key, const auto& value, auto&&... /*declaration*/) { values_[key] = of(value); }
  void one_of(std::string_view key, const auto& kind, bool /*required*/) {
    values_[key] = type_names(kind)[kind.index()] + of(kind);
  }

 private:
  template <Table T>
  explicit Transcript(const T& table) {
    if constexpr (requires(T copy, IgnoreKeys keys) { copy.declare_motion(keys); }) {
      const_cast<T&>(table).declare_motion(*this);
    } else {
      read_keys(table, *this);
    }
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  static std::string of(T number) {
    return fmt::to_string(number);
  }
  template <class T>
    requires std::is_enum_v<T>
  static std::string of(T word) {
    return kNames<T>[static_cast<size_t>(word)];
  }
  static std::string of(const std::string& text) { return fmt::format("{}:{}", text.size(), text); }
  /// Only the file's name counts, so that a scene can move to another folder.
  static std::string of(const std::filesystem::path& file) { return of(file.filename().string()); }
  static std::string of(const Color& color) { return of(std::vector{color.r, color.g, color.b, color.a}); }
  static std::string of(Random /*word*/) { return "random"; }

  static std::string of(const NamedValues& values) {
    std::string text;
    for (const auto& [name, value] : values) text += of(name) + "=" + of(value) + ",";
    return text;
  }

  template <glm::length_t Size, class T>
  static std::string of(const glm::vec<Size, T>& vector) {
    return of(std::vector(&vector.x, &vector.x + Size));
  }
  template <class T>
  static std::string of(const Range<T>& range) {
    return range.min == range.max ? of(range.min) : of(range.min) + ".." + of(range.max);
  }
  template <class T>
  static std::string of(const CurveKey<T>& key) {
    return of(key.at) + "@" + of(key.value);
  }
  template <class T>
  static std::string of(const Animated<T>& animated) {
    return animated.keys.empty() ? of(animated.value) : (animated.loop ? "loop" : "keys") + of(animated.keys);
  }
  template <class T>
  static std::string of(const std::optional<T>& value) {
    return value ? of(*value) : "";
  }
  template <class... Kinds>
  static std::string of(const std::variant<Kinds...>& value) {
    return std::visit([](const auto& kind) { return of(kind); }, value);
  }

  std::map<std::string_view, std::string> values_;
};

/// Describes only the mesh's keys that affect particles.
std::string describe_mesh(const Scene& scene, const Mesh& mesh) {
  Mesh felt;
  felt.name = mesh.name;
  felt.source = mesh.source;
  felt.position = mesh.position;
  felt.rotation = mesh.rotation;
  felt.scale = mesh.scale;
  const auto is_shed = [&](const Emitter& emitter) {
    const auto shed = shed_mesh_of(scene, emitter);
    return shed && scene.meshes[*shed].name == mesh.name;
  };
  if (std::ranges::any_of(scene.emitters, is_shed)) felt.black_hole = mesh.black_hole;
  if (mesh.collects_snow()) felt.snow.emplace().settle.emplace().emitters = mesh.snow->settle->emitters;
  return Transcript::of(felt) + std::to_string(mesh.source.geometry->triangles.size());
}

}  // namespace

std::string describe_motion(const Scene& scene) {
  std::vector<Emitter> emitters = scene.emitters;
  std::ranges::sort(emitters, {}, &Emitter::name);
  std::string meshes;
  for (const Mesh& mesh : scene.meshes) {
    if (moves_particles(scene, mesh)) meshes += describe_mesh(scene, mesh);
  }
  return Transcript::of(scene.simulation) + Transcript::of(emitters) + Transcript::of(scene.forces) +
         Transcript::of(scene.colliders) + meshes;
}

}  // namespace spindrift

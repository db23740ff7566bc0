// The rules that join one key to another. Files, `--set` and scenes built in code all pass through here.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/scene/attribute_names.h"
#include "host/scene/keys.h"
#include "host/scene/limits.h"

namespace spindrift {
namespace {

constexpr size_t kMaxGenerations = 8;

bool has_rate(const Emitter& emitter) { return emitter.rate.value > 0 || !emitter.rate.keys.empty(); }

class Rules {
 public:
  Rules(const Scene& scene, KeyPath path) : scene_(scene), path_(std::move(path)) {}

  void check(const Scene& scene) const {
    check_each("emitter", scene.emitters);
    check_each("force", scene.forces);
    check_each("collider", scene.colliders);
    check_each("mesh", scene.meshes);
    check_unique("mesh", names_of(scene.meshes));
    check_unique("emitter", names_of(scene.emitters));
    for (size_t index = 0; index < scene.emitters.size(); ++index) at("emitter", index).check_ancestry(index);
  }

 private:
  Rules at(std::string_view key) const { return {scene_, path_ / key}; }
  Rules at(std::string_view list, size_t index) const { return {scene_, path_ / list / index}; }

  void require(bool holds, std::string_view key, std::string_view problem) const {
    if (!holds) throw key_error(scene_, path_ / key, problem);
  }

  template <class T>
  void check_each(std::string_view list, const std::vector<T>& entries) const {
    for (size_t index = 0; index < entries.size(); ++index) at(list, index).check(entries[index]);
  }

  void check_unique(std::string_view list, const std::vector<std::string>& names) const {
    for (size_t index = 0; index < names.size(); ++index) {
      const Rules entry = at(list, index);
      entry.require(!names[index].empty(), "name", "cannot be empty");
      entry.require(std::ranges::find(names, names[index]) == names.begin() + std::ssize(std::span(names).first(index)),
                    "name", fmt::format("another {} is called \"{}\"; give each its own name", list, names[index]));
    }
  }

  void check_emitter_name(std::string_view key, const std::string& name) const {
    if (find_named(scene_.emitters, name)) return;
    require(false, key, fmt::format("no emitter is called \"{}\"; {}", name, suggest(name, names_of(scene_.emitters))));
  }

  const Mesh& mesh_called(const std::string& name) const {
    const auto mesh = find_named(scene_.meshes, name);
    if (!mesh)
      require(false, "mesh",
              fmt::format("no mesh is called \"{}\"; {}", name,
                          scene_.meshes.empty() ? "add a [[mesh]]" : suggest(name, names_of(scene_.meshes))));
    return scene_.meshes[*mesh];
  }

  void require_unset(const Animated<vec3>& value, std::string_view key) const {
    require(value.keys.empty() && value.value == vec3(0), key, "is the mesh's own; set it there");
  }

  void check(const Emitter& emitter) const {
    require(!emitter.stop || *emitter.stop >= emitter.start, "stop", "is before start");
    require(std::isinf(emitter.lifetime.min) == std::isinf(emitter.lifetime.max), "lifetime",
            "a range cannot end at inf; write lifetime = inf, or two numbers");
    for (const auto& key : emitter.size_over_life) check_share_of_life("size_over_life", key.at);
    for (const auto& key : emitter.color_over_life) check_share_of_life("color_over_life", key.at);
    require(emitter.stretch == 0 || emitter.align == Align::velocity, "stretch", "needs align = \"velocity\"");
    require(!emitter.axis || emitter.align == Align::axis || (emitter.mesh && emitter.align == Align::camera), "axis",
            "needs align = \"axis\", or mesh particles that are not aligned");
    require(emitter.soft == 0 || !emitter.mesh, "soft", "is for sprites, not for mesh particles");
    if (emitter.mesh) at("mesh").check(*emitter.mesh);
    std::visit([this](const auto& shape) { at("shape").check_kind(shape); }, emitter.shape.kind);
    if (std::holds_alternative<ShedShape>(emitter.shape.kind)) {
      require_unset(emitter.position, "position");
      require_unset(emitter.rotation, "rotation");
      require(!emitter.parent, "parent", "an emitter that is shed from a mesh cannot have one");
    }
    if (const auto& contacts = emitter.contacts) {
      require(contacts->cohesion <= contacts->stiffness * contacts->radius, "contacts.cohesion",
              fmt::format("would crush the particles; the limit is stiffness times radius, {:g}",
                          contacts->stiffness * contacts->radius));
    }
    check_each("bursts", emitter.bursts);
    if (emitter.flipbook) at("flipbook").check(*emitter.flipbook, std::isfinite(emitter.lifetime.max));
    if (!emitter.parent) return;

    constexpr const char* kOwnBirths = "a sub-emitter's births come from its parent; remove this key";
    require(!has_rate(emitter), "rate", fmt::format("{}, or for a trail move it into parent", kOwnBirths));
    require(emitter.bursts.empty(), "bursts", kOwnBirths);
    require(emitter.start == 0, "start", kOwnBirths);
    require(!emitter.stop, "stop", kOwnBirths);
    require(emitter.prewarm == 0, "prewarm", kOwnBirths);
    at("parent").check(*emitter.parent);
  }

  void check_share_of_life(std::string_view key, double share) const {
    require(share >= 0 && share <= 1, key, fmt::format("a key is at {}, but life runs from 0 to 1", share));
  }

  void check(const Burst& burst) const {
    const double rounds = burst.repeat.value_or(1);
    require(rounds == std::floor(rounds), "repeat", "must be a whole number");
    require(rounds == 1 || burst.every, "repeat", "needs every, the seconds between rounds");
  }

  void check(const Parent& parent) const {
    check_emitter_name("emitter", parent.emitter);
    require(parent.on != Trigger::trail || parent.rate, "on", "a trail needs a rate, in events a second");
    require(parent.on == Trigger::trail || !parent.rate, "rate", "needs on = \"trail\"");
  }

  void check_ancestry(size_t index) const {
    std::vector<std::string> chain{scene_.emitters[index].name};
    for (const Emitter* emitter = &scene_.emitters[index]; emitter->parent;) {
      const Parent& link = *emitter->parent;
      const bool repeats = std::ranges::find(chain, link.emitter) != chain.end();
      chain.push_back(link.emitter);
      require(!repeats, "parent", fmt::format("sub-emitters form a cycle: {}", fmt::join(chain, " -> ")));
      require(chain.size() <= kMaxGenerations, "parent",
              fmt::format("the chain {} is longer than the limit of {}", fmt::join(chain, " -> "), kMaxGenerations));
      emitter = &scene_.emitters[find_named(scene_.emitters, link.emitter).value()];
      require(chain.size() > 2 || link.on != Trigger::trail || link.max_events || std::isfinite(emitter->lifetime.max),
              "parent", "a trail from particles that never die needs max_events");
    }
  }

  void check(const Flipbook& book, bool has_lifetime) const {
    const int cells = book.columns * book.rows;
    require(cells <= Flipbook::kMaxCells, "columns",
            fmt::format("{} cells are past the limit of {}", cells, Flipbook::kMaxCells));
    const int frames = book.frames.value_or(cells);
    require(frames <= cells, "frames", fmt::format("a sheet of {} by {} has only {}", book.columns, book.rows, cells));
    if (book.row) {
      const int* row = std::get_if<int>(&*book.row);
      require((row != nullptr ? *row : 0) < frames / book.columns, "row",
              fmt::format("the sheet has {} whole rows, numbered from 0", frames / book.columns));
    }
    if (const auto* start = std::get_if<Range<float>>(&book.start)) {
      const auto length = static_cast<float>(book.length());
      require(start->min < length && start->max <= length, "start",
              fmt::format("frames are numbered 0 to {}", length - 1));
    }
    const int clocks = (book.fps ? 1 : 0) + (book.cycles ? 1 : 0) + (book.speed_range ? 1 : 0);
    require(clocks <= 1, book.fps ? "fps" : "cycles", "set only one of fps, cycles and speed_range");
    require(has_lifetime || book.fps || book.speed_range, "cycles", "needs a finite lifetime; set fps instead");
    require(!book.speed_range || book.speed_range->x < book.speed_range->y, "speed_range", "must rise, as in [0, 10]");
    require(!book.motion_vectors || book.motion_scale, "motion_vectors",
            "needs motion_scale, which the sheet's maker gives");
    require(!book.motion_scale || book.motion_vectors, "motion_scale", "needs motion_vectors");
  }

  void check(const Mesh& mesh) const {
    check(mesh.source);
    if (mesh.flipbook) at("flipbook").check(*mesh.flipbook, /*has_lifetime=*/false);
    if (!mesh.collects_snow()) return;
    at("snow.settle").check_reach(*mesh.snow->settle);
    require(mesh.scale.keys.empty(), "scale", "cannot be animated on a mesh that snow settles on");
  }

  void check(const MeshSource& source) const {
    require(source.file || source.primitive || source.geometry, "file", "set this, or a primitive such as \"cube\"");
    require(!source.file || !source.primitive, "primitive", "set only one of file and primitive");
    require(!source.segments || source.primitive, "segments", "needs a primitive");
    const double sides = source.primitive == Primitive::cube ? 6 : 1;
    require(2 * sides * std::pow(source.segments.value_or(1), 2) <= Geometry::kMaxTriangles, "segments",
            fmt::format("makes more than the limit of {} triangles", Geometry::kMaxTriangles));
  }

  void check(const Force& force) const {
    check_reach(force);
    require(!force.falloff || force.falloff->inner_radius <= force.falloff->radius, "falloff.inner_radius",
            "is above radius");
  }

  void check(const Collider& collider) const {
    check_reach(collider);
    std::visit([this](const auto& kind) { this->check_kind(kind); }, collider.kind);
    if (const auto* kind = std::get_if<MeshCollider>(&collider.kind); kind != nullptr && kind->mesh) {
      require_unset(collider.position, "position");
      require_unset(collider.rotation, "rotation");
    }
  }

  void check_reach(const auto& entry) const {
    if (!entry.emitters) return;
    for (const std::string& name : *entry.emitters) check_emitter_name("emitters", name);
  }

  void check_kind(const auto& /*kind with no rules*/) const {}
  void check_kind(const DiscShape& disc) const {
    require(disc.inner_radius <= disc.radius, "inner_radius", "is above radius");
  }
  void check_kind(const TorusShape& torus) const {
    require(torus.tube_radius <= torus.radius, "tube_radius", "is above radius");
  }
  void check_kind(const GridShape& grid) const {
    require(1.0 * grid.counts.x * grid.counts.y * grid.counts.z <= 2e9, "counts",
            "has more points than the limit of 2e9");
  }
  void check_kind(const MeshShape& shape) const { check(shape.source); }
  void check_kind(const ShedShape& shape) const {
    require(mesh_called(shape.mesh).black_hole.has_value(), "mesh", "has no black_hole to shed into; give it one");
  }
  void check_kind(const MeshCollider& collider) const {
    const MeshSource& source = collider.source;
    const bool has_own = source.file || source.primitive || source.geometry;
    require(collider.mesh.has_value() != has_own, "mesh", "set just one of mesh, file and primitive");
    if (has_own) return check(source);
    require(!source.segments, "segments", "needs a primitive");
    require_unset(vec3(collider.scale) - 1.0F, "scale");
    require(mesh_called(*collider.mesh).scale.keys.empty(), "mesh",
            "its scale is animated, and a collider's cannot be");
  }
  void check_kind(const CapsuleCollider& capsule) const {
    require(capsule.height >= 2 * capsule.radius, "height", "runs from tip to tip, so it is at least twice the radius");
  }

  const Scene& scene_;
  KeyPath path_;
};

}  // namespace

void validate(const Scene& scene) {
  check_limits(scene);
  Rules(scene, {}).check(scene);
  check_attribute_names(scene);
}

}  // namespace spindrift

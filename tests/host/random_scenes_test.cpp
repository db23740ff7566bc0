// Properties that must hold of any scene.

#include "tests/random_scenes.h"

#include "spindrift/export.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

/// The points of each prim of a USD file in one frame, as text.
std::vector<std::string> points_in(const std::string& usd, int frame) {
  constexpr std::string_view kPoints = "point3f[] points";
  std::vector<std::string> arrays;
  for (size_t at = usd.find(kPoints); at != std::string::npos; at = usd.find(kPoints, at)) {
    at += kPoints.size();
    if (usd[at] == '\n') continue;  // the declaration of an attribute that has samples
    const size_t start = usd[at] == '.' ? usd.find(fmt::format(" {}: [", frame), at) : at;
    const size_t open = usd.find('[', start);
    arrays.push_back(usd.substr(open, usd.find(']', open) - open));
  }
  return arrays;
}

class RandomScenes : public OnEachDevice {
 protected:
  /// With memory that grows or with memory that is fixed, and at the widest or the narrowest vectors. Neither must
  /// matter.
  static Simulation start_either(const std::string& toml) {
    return Simulation(parse_scene(toml),
                      {.device = GetParam(), .vector_bits = pick(4) == 3 ? 128 : 0, .grows = pick(2) == 1});
  }
  static void check(const std::function<void()>& property) { check_property(sized(60, 15), property); }
};
ON_EACH_DEVICE(RandomScenes);

TEST_P(RandomScenes, JumpingSteppingAndResumingAgree) {
  const Scratch files;
  check([&] {
    const std::string toml = random_scene();
    const double end = number(0, 9);
    Simulation stepped = start_either(toml);
    walk_to(stepped, end);
    Simulation jumped = start_either(toml);
    jumped.advance_to(end);

    run(toml, end * number(0, 1)).save_state(files / "state");
    Simulation resumed = start_either(toml);
    resumed.load_state(files / "state");
    resumed.advance_to(end);

    const States wanted = stepped.read_particles();
    for (Simulation* other : {&jumped, &resumed}) {
      RC_ASSERT(other->hash() == stepped.hash());
      RC_ASSERT(static_cast<bool>(same_particles(other->read_particles(), wanted)));
      if (const auto born = other->census().total.born; born && stepped.census().total.born)
        RC_ASSERT(*born == *stepped.census().total.born);
    }
  });
}

// The far ones make the list long enough for a tree, and the near ones alone are all tried in turn.
TEST_P(RandomScenes, FarCollidersAndFalloffsChangeNothing) {
  check([] {
    const std::string near =
        "[[emitter]]\nrate = 400\nlifetime = 1.5\nradial_speed = [0, 9]\nshape = { type = 'sphere', radius = 2 }\n"
        "[[force]]\ntype = 'drag'\nfalloff = { position = [1, 0, 0], radius = 1 }\n"
        "[[force]]\ntype = 'gravity'\n[[collider]]\ntype = 'plane'\nposition = [0, -2, 0]\n" +
        random_obstacles(pick(2) == 0 ? 1 : 1 + pick(11), 2);
    const std::string far = random_obstacles(1 + pick(30), 20, 1e5) +
                            "[[force]]\ntype = 'noise'\nfalloff = { position = [0, 1e5, 0], radius = 9 }\n";
    RC_LOG() << near << far;
    const double end = number(0.5, 3);
    RC_ASSERT(run(near, end).hash() == run(near + far, end).hash());
  });
}

TEST_P(RandomScenes, AFrameExportedAloneIsTheSameAsInASequence) {
  const Scratch files;
  const auto exports_of = [&](Simulation& simulation) {
    std::vector<std::string> contents;
    for (const std::string name : {"p.csv", "p.ply", "p.usda", "p.pcache", "m.obj", "m.ply", "m.usda"}) {
      (name[0] == 'p' ? save_particles : save_meshes)(simulation, files / name);
      contents.push_back(files.read(name));
    }
    return contents;
  };
  check([&] {
    const std::string toml = random_scene() + "[[mesh]]\nprimitive = 'quad'";
    const double fps = number(2, 30);
    const int first = pick(8);
    const int last = first + 1 + pick(3);
    Simulation sequence = start_either(toml);
    UsdAnimation particles(files / "particles.usda", Subject::particles, fps);
    UsdAnimation meshes(files / "meshes.usda", Subject::meshes, fps);
    for (int frame = first; frame <= last; ++frame) {
      sequence.advance_to(frame / fps);
      particles.add_frame(sequence, frame);
      meshes.add_frame(sequence, frame);
    }
    particles.finish();
    meshes.finish();

    Simulation alone = run(toml, last / fps);
    RC_ASSERT(static_cast<bool>(exports_of(sequence) == exports_of(alone)));
    const auto agree = [&](const char* animation, const char* still, size_t prims) {
      const std::vector<std::string> points = points_in(files.read(animation), last);
      return points.size() == prims && points == points_in(files.read(still), 0);
    };
    RC_ASSERT(agree("particles.usda", "p.usda", alone.scene().emitters.size()));
    RC_ASSERT(agree("meshes.usda", "m.usda", alone.scene().meshes.size()));
  });
}

TEST_P(RandomScenes, EveryParticleBornIsAliveOrDead) {
  check([] {
    // Each death leaves one marker that outlasts the run, so the markers count the dead.
    Scene scene = parse_scene(random_scene());
    const size_t emitters = scene.emitters.size();
    std::vector<std::string> names;
    for (size_t index = 0; index < emitters; ++index) {
      names.push_back(scene.emitters[index].name);
      Emitter& markers = scene.emitters.emplace_back();
      markers.name = "dead " + names.back();
      markers.parent.emplace().emitter = names.back();
      markers.lifetime = 4.0;
    }
    for (Collider& entry : scene.colliders) entry.emitters = names;
    const Census census = run(scene, number(0, 3)).census();
    for (size_t index = 0; index < emitters; ++index) {
      const Census::Count& count = census.emitters[index];
      RC_ASSERT(count.born.value() == count.alive + census.emitters[emitters + index].alive);
    }
  });
}

}  // namespace
}  // namespace spindrift::tests

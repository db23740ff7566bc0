// Properties that must hold of any scene. The seed is fixed, so a failure can be run again.

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

/// From 0 up to `end`, and shrinking towards 0.
int pick(int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end)); }
double number(double low, double high) { return low + (high - low) * pick(101) / 100; }
std::string one_of(const std::vector<std::string>& choices) { return choices[pick(static_cast<int>(choices.size()))]; }
std::string maybe(const std::string& line) { return one_of({"", line + "\n"}); }
std::string point(double reach) {
  return fmt::format("[{}, {}, {}]", number(-reach, reach), number(-reach, reach), number(-reach, reach));
}

std::string moving(double reach) {
  return one_of({point(reach), fmt::format("{{ keys = [[0, {}], [{}, {}]], loop = {} }}", point(reach), number(0.1, 3),
                                           point(reach), pick(2) == 1)});
}

std::string births() {
  return one_of({"", fmt::format("rate = {}\n", number(1, 1500)),
                 fmt::format("rate = {{ keys = [[0, 0], [{}, {}]], loop = {} }}\n", number(0.1, 2), number(0, 1500),
                             pick(2) == 1)}) +
         maybe(fmt::format("bursts = [{{ time = {}, count = {}, every = {} }}]", number(0, 2), pick(600),
                           number(0.3, 2))) +
         maybe(fmt::format("start = {}", number(0, 1))) + maybe(fmt::format("stop = {}", number(1, 5))) +
         maybe(fmt::format("prewarm = {}", number(0, 0.5)));
}

std::string parentage(int parent) {
  return fmt::format(
      "parent = {{ emitter = 'e{}', count = {}, {} }}\n", parent, 1 + pick(3),
      one_of({"on = 'death'", "on = 'collision'", "on = 'collision', max_events = 3", "on = 'trail', rate = 7"}));
}

std::string emitter(int index) {
  return fmt::format(
             "[[emitter]]\nname = 'e{}'\nshape.type = '{}'\nposition = {}\nlifetime = [{}, {}]\nradial_speed = {}\n",
             index, one_of({"point", "sphere", "box", "disc", "cone", "torus", "line", "grid"}), moving(1),
             number(0.005, 0.2), number(0.2, 0.6), number(0, 9)) +
         maybe("inherit_velocity = 0.5") +
         one_of({"", "", "contacts = { stiffness = 400, damping = 3, shear = 3 }\n"}) +
         (index > 0 && pick(3) > 0 ? parentage(pick(index)) : births());
}

std::string force() {
  return "[[force]]\ntype = " +
         one_of({"'gravity'", "'drag'\nwind = " + moving(3), "'attractor'\nposition = " + moving(1), "'vortex'",
                 "'noise'\nstrength = 9", "'speed_limit'"}) +
         "\n" + maybe("falloff.radius = 2") + maybe("emitters = ['e0']");
}

std::string collider() {
  return fmt::format("[[collider]]\ntype = {}\nposition = {}\nrotation = {}\nbounce = {}\nfriction = {}\nkill = {}\n",
                     one_of({"'plane'", "'sphere'", "'box'", "'box'\ninside = true", "'capsule'",
                             "'mesh'\nprimitive = 'torus'\nsegments = 8\nscale = 3"}),
                     moving(1), moving(90), number(0, 1), number(0, 1), pick(4) == 3);
}

std::string random_scene() {
  std::string toml = "simulation.steps_per_second = " + one_of({"24", "7.5", "60"}) + "\n";
  for (int index = 0, count = 1 + pick(4); index < count; ++index) toml += emitter(index);
  for (int left = pick(4); left > 0; --left) toml += force();
  for (int left = pick(3); left > 0; --left) toml += collider();
  toml +=
      maybe("[[mesh]]\nprimitive = 'cube'\nsnow = { detail = 1, settle.emitters = ['e0'] }\nposition = " + moving(1));
  RC_LOG() << toml;
  return toml;
}

class RandomScenes : public OnEachDevice {
 protected:
  static void check(auto property) {
    rc::detail::TestParams parameters;
    parameters.seed = 1;
    parameters.maxSuccess = 60;
    rc::detail::TestListenerAdapter quiet;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, quiet);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
  }
};
ON_EACH_DEVICE(RandomScenes);

TEST_P(RandomScenes, JumpingSteppingAndResumingAgree) {
  const Scratch files;
  check([&] {
    const std::string toml = random_scene();
    const double end = number(0, 9);
    Simulation stepped = start(toml);
    walk_to(stepped, end);
    Simulation jumped = run(toml, end);

    run(toml, end * number(0, 1)).save_state(files / "state");
    Simulation resumed = start(toml);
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

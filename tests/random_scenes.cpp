#include "tests/random_scenes.h"

#include <fmt/format.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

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
  return one_of({"", fmt::format("rate = {}\n", number(1, 1500) * sized(1 + 12 * (pick(6) / 5), 1)),
                 fmt::format("rate = {{ keys = [[0, 0], [{}, {}]], loop = {} }}\n", number(0.1, 2), number(0, 1500),
                             pick(2) == 1)}) +
         maybe(fmt::format("bursts = [{{ time = {}, count = {}, every = {} }}]", number(0, 2), pick(600),
                           number(0.3, 2))) +
         maybe(fmt::format("start = {}", number(0, 1))) + maybe(fmt::format("stop = {}", number(1, 5))) +
         maybe(fmt::format("prewarm = {}", number(0, 0.5)));
}

std::string parentage(int parent) {
  return fmt::format("parent = {{ emitter = 'e{}', count = {}, {} }}\n", parent, 1 + pick(3),
                     one_of({"on = 'death'", "on = 'collision'", "on = 'collision', max_events = 3",
                             "on = 'collision', max_events = 60", "on = 'trail', rate = 7"}));
}

std::string looks() {
  return fmt::format("size = [0.01, {}]\ncolor = '{}'\nblend = '{}'\n", number(0.02, 0.4),
                     one_of({"#ffffff", "#ff802080", "#2080ff"}), one_of({"alpha", "additive", "opaque"})) +
         one_of({"", "align = 'velocity'\nstretch = 0.3\n", "align = 'axis'\nspin = [0, 300]\n", "mesh = 'cube'\n"}) +
         maybe("size_over_life = [[0, 1], [1, 0.2]]");
}

std::string emitter(int index) {
  return fmt::format(
             "[[emitter]]\nname = 'e{}'\nshape.type = '{}'\nposition = {}\nlifetime = [{}, {}]\nradial_speed = {}\n",
             index, one_of({"point", "sphere", "box", "disc", "cone", "torus", "line", "grid"}), moving(1),
             number(0.005, 0.2), number(0.2, 0.6), number(0, 9)) +
         maybe("inherit_velocity = 0.5") + maybe("attributes = { heat = 3, home = [1, 2, 3] }") + looks() +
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

std::string snow() {
  return fmt::format("[mesh.snow]\nlevel = {}\ndetail = {}\n", one_of({"0", "0.7", "{ keys = [[0, 0], [2, 1]] }"}),
                     number(0.4, 1)) +
         maybe("shelter = true") + maybe("direction.keys = [[0, [0, 1, 0]], [2, [1, 1, 0]]]") +
         maybe("settle = { emitters = ['e0'], volume = 1e-3 }");
}

/// Many stand still, since a mesh that moves is never taken from the frame before.
std::string mesh(int index) {
  return fmt::format(
             "[[mesh]]\nname = 'm{}'\nprimitive = '{}'\nsegments = 6\nscale = {}\ncolor = '{}'\nposition = {}\n", index,
             one_of({"plane", "cube", "sphere", "torus"}), number(1, 3), one_of({"#406020", "#c0402080"}),
             one_of({point(1), moving(1)})) +
         one_of(
             {"", "", "", "rotation = " + moving(90) + "\n", "black_hole = { position = [0, 2, 0], tear = 0.5 }\n"}) +
         (pick(4) > 0 ? snow() : "");
}

}  // namespace

int pick(int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end)); }
double number(double low, double high) { return low + (high - low) * pick(101) / 100; }

std::string random_obstacles(int count, double reach, double height) {
  std::string toml;
  while (count-- > 0) {
    const auto place = [&] {
      return fmt::format("[{}, {}, {}]", number(-reach, reach), height + number(-reach, reach), number(-reach, reach));
    };
    toml += fmt::format(
        "[[collider]]\ntype = {}\nposition = {}\nrotation = {}\nbounce = {}\nfriction = {}\n",
        one_of({"'sphere'", "'box'", "'box'\nsize = [3, 0.1, 0.3]", "'capsule'", "'mesh'\nprimitive = 'cube'"}),
        one_of(
            {place(), fmt::format("{{ keys = [[0, {}], [{}, {}]], loop = true }}", place(), number(0.1, 3), place())}),
        moving(pick(2) == 1 ? 9000 : 90), number(0, 1), number(0, 1));
  }
  return toml;
}

std::string random_scene() {
  std::string toml = "simulation.steps_per_second = " + one_of({"24", "7.5", "60"}) + "\n";
  toml += "[camera]\nposition = " + one_of({"[1, 3, 4]", "[0.3, 0.5, 1]"}) + "\n" + maybe("ortho_height = 5");
  for (int index = 0, count = 1 + pick(4); index < count; ++index) toml += emitter(index);
  for (int left = pick(4); left > 0; --left) toml += force();
  for (int left = pick(3); left > 0; --left) toml += collider();
  if (pick(8) == 7) toml += random_obstacles(14, 2);
  for (int index = 0, count = pick(4); index < count; ++index) toml += mesh(index);
  RC_LOG() << toml;
  return toml;
}

void check_property(int cases, const std::function<void()>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  rc::detail::TestListenerAdapter quiet;
  const auto result = rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, parameters, quiet);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace spindrift::tests

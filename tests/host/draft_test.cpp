#include "spindrift/draft.h"

#include <thread>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kScene = R"(
[[emitter]]
name = "it's"
rate = 10
size = [0.1, 0.3]
shape = { type = "disc", radius = 0.1 }
[[force]]
type = "drag"
)";

void for_each_control(const ControlGroup& group, const std::function<void(const Control&)>& visit) {
  for (const Control& control : group.controls) visit(control);
  for (const ControlGroup& inner : group.groups) for_each_control(inner, visit);
}

std::map<std::string, std::string> values_of(const ControlGroup& all) {
  std::map<std::string, std::string> values;
  for_each_control(all, [&](const Control& control) { values[control.path] = control.value(); });
  return values;
}

class Drafts : public testing::Test {
 protected:
  Draft open(std::string_view text) { return {{files.write("scene.toml", text)}, watch}; }

  bool sees_change() {
    if (watch.is_unchanged()) return false;
    while (!watch.take_change()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return true;
  }

  Scratch files;
  FileWatch watch;
};

TEST_F(Drafts, SettingEveryControlToItsOwnValueChangesNoBuiltInScene) {
  for (const std::string& name : built_in_scenes()) {
    const Draft draft({name}, watch);
    std::vector<std::string> settings;
    for_each_control(draft.controls(), [&](const Control& control) {
      if (!control.value().empty()) settings.push_back(control.path + "=" + control.value());
    });
    const Scene again = load_scene(name, settings);
    EXPECT_EQ(values_of(controls_of(again, draft.file().parent_path())), values_of(draft.controls())) << name;
    EXPECT_EQ(estimate_peak(again).alive, estimate_peak(draft.scene()).alive) << name;
  }
}

TEST_F(Drafts, ControlsAreWrittenAsAPersonWould) {
  const auto values = values_of(open(R"(
    simulation = { seed = 9007199254740993 }
    force = [{ type = "drag" }, { type = "drag", strength = { keys = [[0, 0.1], [2, 3]], loop = true } }]
    [[emitter]]
    name = "a.b"
    bursts = [{ count = 3 }]
    lifetime = inf
    color = ["#ff8000", [0.5, 0.5, 0.5]])")
                                    .controls());
  EXPECT_EQ(values.at("simulation.seed"), "9007199254740993");
  EXPECT_EQ(values.at("force.1.strength"), "{ keys = [[0, 0.1], [2, 3]], loop = true }");
  EXPECT_EQ(values.at("emitter.0.bursts.0.count"), "3");
  EXPECT_EQ(values.at("emitter.0.lifetime"), "inf");
  EXPECT_EQ(values.at("emitter.0.size"), "0.1");
  EXPECT_EQ(values.at("emitter.0.color"), R"(["#ff8000", [0.5, 0.5, 0.5, 1]])");
  EXPECT_EQ(values.at("emitter.0.shape"), R"({ type = "point" })");
  EXPECT_EQ(values.at("emitter.0.stop"), "");
}

TEST_F(Drafts, OneEndOfARangePushesTheOther) {
  Control range{.key = "", .path = "", .description = "", .kind = Control::Kind::number, .form = Control::Form::range};
  range.rows = {{{5, 0}}, {{2, 1}}};
  range.keep_in_order(0);
  EXPECT_EQ(range.value(), "[[5, 0], [5, 1]]");
}

TEST_F(Drafts, EditsAreCopiedAsTomlAndAsOptionsAndNeverWritten) {
  const Draft draft = open(kScene)
                          .edited({"emitter.it's.rate", "15"}, watch)
                          .edited({"emitter.it's.shape.radius", "0.3"}, watch)
                          .edited({"light.ambient", "0.5"}, watch)
                          .edited({"emitter.it's.rate", "20"}, watch);
  EXPECT_EQ(draft.scene().emitters[0].rate.value, 20);
  EXPECT_EQ(draft.edits_as_toml(), R"([[emitter]] # "it's"
rate = 20
shape = { radius = 0.3, type = "disc" }

[light]
ambient = 0.5
)");
  EXPECT_EQ(draft.edits_as_options(),
            R"(--set 'emitter.it'\''s.shape.radius=0.3' --set light.ambient=0.5 --set 'emitter.it'\''s.rate=20')");
  EXPECT_EQ(draft.undone("emitter.it's.rate", watch).scene().emitters[0].rate.value, 10);
  EXPECT_THAT(draft.undone("", watch).edits(), IsEmpty());
  EXPECT_THAT(input_error_of([&] { draft.edited({"emitter.it's.rate", "-1"}, watch); }), HasSubstr("rate: must be"));
  EXPECT_EQ(files.read("scene.toml"), kScene);
}

TEST_F(Drafts, AnEditOutlivesAReloadUnlessTheFileChangesItsKeyOrForbidsIt) {
  const Draft draft = open(kScene)
                          .edited({"emitter.it's.rate", "20"}, watch)
                          .edited({"emitter.it's.spin", "5"}, watch)
                          .edited({"force.drag.strength", "2"}, watch);
  files.write("scene.toml", "[[emitter]]\nname = \"it's\"\nrate = 30");
  const Draft next = draft.reloaded(watch);
  EXPECT_EQ(next.scene().emitters[0].rate.value, 30);
  EXPECT_EQ(next.scene().emitters[0].spin.min, 5);
  EXPECT_EQ(next.edits().size(), 1);
  EXPECT_THAT(next.notices(), ElementsAre(HasSubstr("force.drag.strength=2")));
}

TEST_F(Drafts, TheWatchSeesASaveByRenameAndAFileThatWasMissing) {
  const Draft draft = open(kScene);
  EXPECT_FALSE(sees_change());
  std::filesystem::rename(files.write("new", "mesh = [{ file = 'later.obj' }]"), files / "scene.toml");
  EXPECT_TRUE(sees_change());
  EXPECT_THAT(input_error_of([&] { draft.reloaded(watch); }), HasSubstr("later.obj"));
  EXPECT_FALSE(sees_change());
  files.write("later.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_TRUE(sees_change());
  EXPECT_EQ(draft.reloaded(watch).scene().meshes.size(), 1);
}

TEST_F(Drafts, AMeshIsReadAgainOnlyIfItOrItsMaterialChanged) {
  files.write("a.obj", "mtllib paint.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  files.write("paint.mtl", "newmtl m\nKd 1 0 0\n");
  const Draft draft = open("mesh = [{ file = 'a.obj' }]");
  const auto geometry_of = [](const Draft& of) { return of.scene().meshes[0].source.geometry; };
  EXPECT_EQ(geometry_of(draft.reloaded(watch)), geometry_of(draft));
  files.write("paint.mtl", "newmtl m\nKd 0 1.0 0\n");
  EXPECT_TRUE(sees_change());
  EXPECT_EQ(geometry_of(draft.reloaded(watch))->parts.at(0).material.color, glm::vec4(0, 1, 0, 1));
}

}  // namespace
}  // namespace spindrift::tests

#include <fmt/format.h>

#include <fstream>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string error_in(const std::string& toml, const std::vector<std::string>& settings = {}) {
  return input_error_of([&] { footprint_of(parse_scene(toml, "fire.toml", settings)); });
}

TEST(Scene, NamesTheFileLineAndKeyOfABadValue) {
  const std::vector<std::array<const char*, 3>> cases{
      {"rte = 5", "rte", R"(did you mean "rate"?)"},
      {"rate = 'fast'", "rate", "expected a number"},
      {"rate = nan", "rate", "finite"},
      {"rate = -1", "rate", "from 0 to"},
      {"rate = 1e12", "rate", "1e+11"},
      {"rate = 1e10", "rate", "the limit is 4e+09"},
      {"bursts = [{ count = true }]", "bursts.0.count", "expected a number"},
      {"bursts = [{ count = 1.5 }]", "bursts.0.count", "whole number"},
      {"position = [1, 2]", "position", "3 numbers"},
      {"position = [1e39, 0, 0]", "position", "too large"},
      {"position = { keys = [[1, [0, 0, 0]], [0, [1, 1, 1]]] }", "position", "in order"},
      {"lifetime = [2, 1]", "lifetime", "above its max"},
      {"velocity = [[0, 2, 0], [1, 1, 1]]", "velocity", "above its max"},
      {"color = '#12345'", "color", "#rrggbb"},
      {"color = [255, 0, 0]", "color", "from 0 to 1"},
      {"blend = 'aditive'", "blend", R"(did you mean "additive"?)"},
      {"axis = [0, 0, 0]", "axis", "all zeros"},
      {"shape = { type = 'box', radius = 1 }", "shape.radius", "unknown key"},
      {"shape = { radius = 1 }", "shape", "needs a type"},
      {"flipbook = { columns = 2, rows = 2, frames = 5 }", "flipbook.frames", "only 4"},
      {"flipbook = { columns = 2, fps = 5, cycles = 1 }", "flipbook.fps", "only one"},
      {"flipbook = { columns = 2 }\nlifetime = inf", "flipbook.cycles", "fps"},
      {"lifetime = inf\nrate = 5", "lifetime", "births to end"},
      {"parent = { emitter = 'fier' }", "parent.emitter", R"(did you mean "fire"?)"},
  };
  for (const auto& [line, key, cause] : cases) {
    EXPECT_THAT(error_in(fmt::format("[[emitter]]\nname = 'fire'\n{}\n", line)),
                AllOf(testing::StartsWith(fmt::format("fire.toml:3: emitter.fire.{}: ", key)), HasSubstr(cause)));
  }
}

TEST(Scene, NamesRepeatsAndCycles) {
  EXPECT_THAT(error_in("[[emitter]]\n[[emitter]]"), AllOf(HasSubstr("fire.toml:2"), HasSubstr("another emitter")));
  EXPECT_THAT(error_in("emitter = [{ name = 'a', parent.emitter = 'b' }, { name = 'b', parent.emitter = 'a' }]"),
              HasSubstr("a -> b -> a"));
  EXPECT_THAT(error_in("[[emitter]]\n[[force]]\ntype = 'drag'\nemitters = ['smoke']"),
              AllOf(HasSubstr(":4:"), HasSubstr("smoke")));
  EXPECT_THAT(error_in("[emitter]\nrate = 1"), HasSubstr("[[emitter]]"));
}

TEST(Scene, HoldsFilesSettingsAndCodeToOneValidator) {
  const std::string problem = "emitter.emitter.size: must be from 0 to 1e+09, not -1";
  Scene scene;
  scene.emitters.emplace_back().size = -1.0F;
  EXPECT_EQ(input_error_of([&] { Simulation{scene}; }), problem);
  EXPECT_EQ(error_in("[[emitter]]\nsize = -1"), "fire.toml:2: " + problem);
  EXPECT_EQ(error_in("[[emitter]]", {"emitter.emitter.size=-1"}), "fire.toml with --set: " + problem);
}

TEST(Scene, RefusesFilesThatAreNoScene) {
  const Scratch scratch;
  const auto error_loading = [](const std::filesystem::path& file) {
    return input_error_of([&] { load_scene(file); });
  };
  EXPECT_THAT(error_loading(scratch / "none.toml"), AllOf(HasSubstr("none.toml"), HasSubstr("No such file")));
  EXPECT_THAT(error_loading(scratch / ""), HasSubstr("folder"));
  EXPECT_THAT(error_loading(scratch.write("empty.toml", "# nothing\n")), HasSubstr("empty.toml: the scene is empty"));
  EXPECT_THAT(error_loading(scratch.write("wide.toml", std::string("\xFF\xFE[\0[\0", 6))), HasSubstr("UTF-16"));
  EXPECT_THAT(error_loading(scratch.write("broken.toml", "\n\nrate = = 1")), HasSubstr("broken.toml:3"));
  EXPECT_THAT(error_loading("fountian"), HasSubstr(R"(did you mean "fountain"?)"));
  std::filesystem::resize_file(scratch.write("huge.toml", ""), size_t{1} << 30);
  EXPECT_THAT(error_loading(scratch / "huge.toml"), HasSubstr("limit of 16 MiB"));
}

TEST(Scene, RefusesAKeyOfVeryManyParts) {
  for (const std::string part : {"a.", "1.", "1.1 .", R"("=".)", R"(",1.1".)"}) {
    std::string key;
    for (int index = 0; index < 100000; ++index) key += part;
    EXPECT_THAT(error_in(key + "a = 1"), HasSubstr("more parts than the limit"));
    EXPECT_THAT(error_in("[[emitter]]", {key + "a=1"}), HasSubstr("more parts than the limit"));
  }
}

TEST(Scene, DotsInCommentsAndStringsAreNoPartsOfAKey) {
  const std::string dots = std::string(300, '.') + "=]";
  for (const char* name : {"'a' # {}", "'{}'", R"("\"{}")", "'''\n'{}''''", "\"\"\"\n\"\"{}\"\"\"\""}) {
    EXPECT_EQ(error_in(fmt::format("# {}\n[[emitter]]\nname = {}", dots, fmt::format(fmt::runtime(name), dots))),
              "no error")
        << name;
  }
  EXPECT_EQ(error_in("[[emitter]]", {"emitter.0.name='" + dots + "'"}), "no error");
  std::string one_line = "emitter = [";
  for (int index = 0; index < 300; ++index) one_line += fmt::format("{{ name = 'e{}', shape.type = 'box' }},", index);
  EXPECT_EQ(error_in(one_line + "]"), "no error");
}

TEST(Scene, ADeepKeyIsFoundAfterAnyStringAndAcrossInlineTables) {
  std::string key;
  std::string nested;
  for (int index = 0; index < 100000; ++index) key += "a.";
  for (int index = 0; index < 100; ++index) nested += key.substr(0, 300) + "a = [\n{ ";
  for (const std::string& toml : {"# it's\n[" + key + "a]", "a = { b = '#\\', " + key + "a = 1 }",
                                  R"(a = { b = """x"""", )" + key + "a = 1 }", nested}) {
    EXPECT_THAT(error_in(toml), HasSubstr("more parts than the limit")) << toml.substr(0, 30);
  }
  for (const std::string& setting : {"'" + key + "a'=1", "#" + key + "a=1", "a'={" + key + "a=1}"})
    EXPECT_THAT(error_in("[[emitter]]", {setting}), HasSubstr("more parts than the limit")) << setting.substr(0, 30);
}

TEST(Scene, ReadsAFileTheSameHoweverItWasSaved) {
  const auto hash_of = [](std::string_view toml) {
    Simulation simulation(parse_scene(toml), {.device = DeviceKind::cpu});
    simulation.advance_to(0.5);
    return simulation.hash();
  };
  EXPECT_EQ(
      hash_of("[[emitter]]\nbursts = [{ count = 100 }]\nlifetime = 1.0\nshape = { type = \"sphere\" }\n"),
      hash_of("\xEF\xBB\xBF[[emitter]]\r\nbursts = [{ count = 1e2 }]\r\nlifetime = 1\r\nshape.type = 'Sphere'\r\n"));
}

TEST(Scene, SettingsReachKeysThatTheFileOmits) {
  const Scene scene = parse_scene(
      "emitter = [{ name = 'a' }, { name = 'a.b', bursts = [{}] }]\n[[force]]\ntype = 'drag'", "s.toml",
      {"emitter.a.rate=1e3", "emitter.a.b.blend=Additive", "emitter.a.b.bursts.0.count = 7", "emitter.0.color=#ff0000",
       "force.drag.wind=[1, 2, 3]", "camera.fov=30", "simulation.seed=9007199254740993"});
  EXPECT_EQ(scene.emitters[0].rate.value, 1000);
  EXPECT_EQ(scene.emitters[0].color.min, (Color{1, 0, 0}));
  EXPECT_EQ(scene.emitters[1].blend, Blend::additive);
  EXPECT_EQ(scene.emitters[1].bursts[0].count, 7);
  EXPECT_EQ(std::get<Drag>(scene.forces[0].kind).wind.value, vec3(1, 2, 3));
  EXPECT_EQ(scene.camera.fov.value, 30);
  EXPECT_EQ(scene.simulation.seed, 9007199254740993);
}

TEST(Scene, ABadSettingSaysWhy) {
  const std::string toml = "[[emitter]]\nname = 'fire'";
  EXPECT_THAT(error_in(toml, {"emitter.fir.rate=1"}), HasSubstr(R"(did you mean "fire"?)"));
  EXPECT_THAT(error_in(toml, {"emitter.fire.rate"}), HasSubstr("KEY=VALUE"));
  EXPECT_THAT(error_in(toml, {"emitter.rate=1"}), HasSubstr("emitter.NAME.KEY"));
  EXPECT_THAT(error_in(toml, {"emitter.fire.size=[1,"}), HasSubstr("--set emitter.fire.size"));
  EXPECT_THAT(error_in(toml, {"force.drag.strength=1"}), HasSubstr("the scene has no force"));
}

TEST(Scene, ScalesToACount) {
  for (const char* births : {"rate = 7\nlifetime = [1, 3]", "bursts = [{ time = 2, count = 10, every = 0.5 }]",
                             "rate.keys = [[0, 0], [4, 9], [5, 0]]", "rate = 0.4\nprewarm = 9"}) {
    Scene scene = parse_scene(fmt::format("[[emitter]]\n{}", births));
    scale_to_count(scene, 20000);
    Simulation simulation(scene, {.device = DeviceKind::cpu});
    int64_t peak = 0;
    for (int step = 0; step < 360; ++step) {
      simulation.advance_to(step / 60.0);
      peak = std::max(peak, simulation.census().total.alive);
    }
    EXPECT_NEAR(peak, 20000, 600) << births;
  }
  Scene fountain = load_scene("fountain");
  EXPECT_THAT(input_error_of([&] { scale_to_count(fountain, 1e15); }), HasSubstr("limit"));
}

TEST(Scene, TakesThirtyTwoBytesASlotAndLittleSpareRoom) {
  const Footprint footprint = footprint_of(load_scene("fountain"));
  EXPECT_NEAR(1.0 * footprint.state_bytes / footprint.slots[0], 32 + 24.0 / 256, 0.05)
      << "with a header for each chunk";
  EXPECT_NEAR(footprint.slots[0], 666667 * 2, 30000);
}

TEST(Scene, TheReferencePageIsCurrent) {
  std::ifstream stream(source_folder() / "docs" / "reference.md");
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(stream), {}), scene_reference())
      << "run: build/spindrift info --reference > docs/reference.md";
}

TEST(Scene, ARateWithAKeyPastTheEndOfTheClockHasItsPeakBeforeThat) {
  const Peak peak = estimate_peak(parse_scene("emitter = [{ rate.keys = [[0, 100], [1e12, 300]] }]"));
  EXPECT_NEAR(peak.alive, 100, 2);
  EXPECT_LT(peak.time, 10);
}

TEST(SceneNames, AreTheSameHoweverTheirAccentsWereTyped) {
  const Scene scene =
      parse_scene("emitter = [{ name = 'fume\u0301e' }]\nforce = [{ type = 'drag', emitters = ['fum\u00e9e'] }]",
                  "a.toml", {"emitter.fume\u0301e.rate=7"});
  EXPECT_EQ(scene.emitters[0].name, "fum\u00e9e");
  EXPECT_EQ(scene.emitters[0].rate.value, 7);
}

}  // namespace
}  // namespace spindrift::tests

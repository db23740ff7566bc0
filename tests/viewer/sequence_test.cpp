// A frame is the same whichever frames came before it.

#include "tests/random_scenes.h"
#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

class Sequence : public PictureTest {
 protected:
  /// The light of the last of these frames.
  static std::vector<glm::vec4> last_of(const Scene& scene, const std::vector<double>& times, bool interop = true,
                                        bool grows = false) {
    Options chosen = options();
    chosen.grows = grows;
    Simulation simulation(scene, chosen, Simulation::Unstarted{});
    viewer::Renderer renderer(simulation, {.try_interop = interop, .sprites = path()});
    for (const double time : times) renderer.draw(time, {48, 32});
    return renderer.image().pixels;
  }
};
ON_EACH_PATH(Sequence);

TEST_P(Sequence, OfARandomSceneEndsInTheFrameThatIsDrawnAlone) {
  check_property(sized(30, 8), [] {
    const Scene scene = parse_scene(random_scene());
    const double end = number(0.5, 2.5);
    const std::vector<double> times{number(0, 2.5), end - 2 / 30.0, end - 1 / 30.0, end};
    const bool grows = pick(2) == 0;
    RC_ASSERT(static_cast<bool>(last_of(scene, times, /*interop=*/pick(2) == 0, grows) ==
                                last_of(scene, {end}, /*interop=*/true, grows)));
  });
}

TEST_P(Sequence, ShowsDriftsGrowAndAShelterMove) {
  constexpr std::string_view kGround =
      "camera.position = [0, 4, 4]\n[[mesh]]\nprimitive = 'plane'\nscale = 5\n"
      "color = '#305020'\n";
  for (const std::string_view keys : {R"(snow = { level = 0, detail = 0.3, settle.volume = 1e-3 }
         [[emitter]]
         rate = 500
         stop = 1
         position = [0, 1, 0]
         velocity = [0, -3, 0])",
                                      R"(snow = { level = 0.8, detail = 0.3, shelter = true }
         [[mesh]]
         name = "roof"
         primitive = "plane"
         position.keys = [[0, [-2, 9, 0]], [2, [2, 9, 0]]])"}) {
    const Scene scene = parse_scene(fmt::format("{}{}", kGround, keys));
    for (const bool interop : {true, false}) {
      EXPECT_TRUE(last_of(scene, {0, 1, 2}, interop) == last_of(scene, {2})) << keys;
      EXPECT_FALSE(last_of(scene, {0}, interop) == last_of(scene, {2})) << keys;
    }
  }
}

TEST_P(Sequence, ShowsADeformedMeshThatAHandleMoves) {
  Scene scene = parse_scene("camera.position = [0, 0, 4]\nmesh = [{ primitive = 'cube', snow = {} }]");
  Scene moved = scene;
  moved.meshes[0].position = vec3(1, 0, 0);
  const Handle handle = scene.handle_for(scene.meshes[0].position);
  Simulation simulation(scene, options());
  viewer::Renderer renderer(simulation, {.try_interop = false, .sprites = path()});
  renderer.draw(1, {48, 32});
  simulation.move(handle, {1, 0, 0});
  renderer.draw(1, {48, 32});
  EXPECT_TRUE(renderer.image().pixels == last_of(moved, {1}));
}

}  // namespace
}  // namespace spindrift::tests

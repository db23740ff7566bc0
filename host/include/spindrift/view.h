// Where the scene is seen from.
#pragma once

#include <glm/glm.hpp>

#include <limits>

#include "spindrift/scene.h"

namespace spindrift {

struct View {
  vec3 eye{0, 0, 1};
  vec3 target{0};
  float fov = 45;          // vertical, in degrees
  float ortho_height = 0;  // 0 for perspective

  vec3 forward() const;
  /// Where distances are measured from: the eye, with perspective. Without, the point on the line of sight that is
  /// nearest to the world's origin, so that the eye's own distance costs no precision.
  vec3 origin() const;
  /// The distance of the near plane from there.
  float nearest() const;
  /// Into a frame at `origin` that looks down -Z.
  glm::mat4 world_to_eye() const;
  /// Depth is arranged to make the most of float precision. With perspective it is reversed: 1 at the near plane and 0
  /// at infinity. Without, it rises from 0 at the near plane, which is at most `reach` behind the origin. `reach`
  /// bounds the distance of anything from the world's origin.
  glm::mat4 projection(float aspect, float reach = std::numeric_limits<float>::infinity()) const;
};

/// The scene's camera. What it leaves unset is fitted to the scene, once, so the view holds still.
class SceneCamera {
 public:
  explicit SceneCamera(const Scene& scene);

  View at(double time, float aspect) const;

 private:
  Camera camera_;
  vec3 centre_{0};
  vec3 half_size_{1};
};

/// What the user has done to the view with the mouse.
struct Orbit {
  vec2 turn{0};  // radians round Y, and upwards
  vec3 shift{0};
  float zoom = 1;

  View apply(View view) const;
  /// `drag` is in heights of the window, with Y down. `view` is the one on the screen.
  void rotate(const View& view, vec2 drag);
  void pan(const View& view, vec2 drag);
};

}  // namespace spindrift

// What a surface does to the one particle that hits it.
//
// The particle has already moved through the step as if the surface were not there. Along the normal that motion is a
// parabola, which gives the exact time and speed of the impact. The rest of the step is then redone from the impact.
#pragma once

#include "kernels/collisions/colliders.h"
#include "kernels/storage/particle.h"

namespace spindrift::kernels {

/// A particle that is still colliding after this many impacts stays at the last one for the rest of the step.
constexpr int kMaxImpacts = 6;

/// A particle's motion since its last impact in this step. The chord is the straight line from `from` to the particle.
struct Flight {
  vec3 from;
  vec3 acceleration;
  float seconds;
  vec3 support;  // the part of the acceleration that comes from a surface that the particle rests on
  /// The duration of the chord. It can differ from `seconds`, which a bounce takes from the parabola and not the chord.
  float chord_seconds;
};

SPINDRIFT_PORTABLE Flight flight_from(const Particle& start, const Particle& end, float seconds) {
  return {start.position, (end.velocity - start.velocity) * (1 / greater(seconds, kTiny)), seconds, vec3(0), seconds};
}

/// Slower impacts, in m/s, are not collisions. The usual threshold scales with the acceleration into the surface, which
/// vanishes for a particle wedged between two surfaces.
constexpr float kLeastImpactSpeed = 1e-4F;

struct Impact {
  vec3 position;
  float seconds_left;
  /// False for a particle that only presses on the surface, as one at rest does at every step.
  int is_collision;
};

/// How far to lift a point of the chord off a surface so that rounding cannot put it back inside.
SPINDRIFT_PORTABLE float clearance(vec3 from, vec3 to, vec3 normal, vec3 extent) {
  return dot(magnitudes(normal), magnitudes(from) + magnitudes(to) + extent) * 0x1p-22F;
}

/// Coulomb friction: takes up to `grip` off the sliding speed, without reversing it. Returns the change of velocity.
SPINDRIFT_PORTABLE vec3 friction_change(vec3 sliding, float grip) {
  return sliding * -lesser(grip * inverse_sqrt(dot_add(sliding, sliding, kTiny)), 1.0F);
}

/// Splits a push between the surface that is hit and the one that the particle rests on, so that the particle stays on
/// both. In a narrow groove the supporting surface must push harder. In a wide one it pushes less, but cannot pull.
class Groove {
 public:
  SPINDRIFT_PORTABLE Groove(vec3 normal, vec3 support)
      : normal_(normal), up_(direction_of(support)), load_(dot(up_, support)), overlap_(dot(up_, normal)) {}

  /// The combined push whose component along the normal is `amount`. `reach` converts an acceleration to the same
  /// units.
  SPINDRIFT_PORTABLE vec3 push(float amount, float reach) const {
    const float eased = lesser(amount * (overlap_ / greater(mul_add(-overlap_, overlap_, 1), 0.01F)), load_ * reach);
    return mul_add(up_, -eased, normal_ * mul_add(eased, overlap_, amount));
  }

 private:
  vec3 normal_;
  vec3 up_;
  float load_;
  float overlap_;
};

struct Bounce {
  Surface surface;
  Pose pose;  // read only if the surface moves
  vec3 extent;
  float step_seconds;
  bool may_be_wedged;
  /// True for a mesh. The next chord then starts at the contact point itself, because lifting it off the surface is not
  /// swept and could carry it through a nearby wall.
  bool is_thin = false;

  SPINDRIFT_PORTABLE Impact operator()(Particle& particle, Flight& flight, const Touch& touch) const {
    const vec3 normal = touch.normal;
    const vec3 travel = particle.position - flight.from;
    const vec3 contact = mul_add(travel, lesser(touch.fraction, 1.0F), flight.from);
    vec3 relative = particle.velocity;
    float descent = dot(travel, normal);
    if (surface.moves) {
      const vec3 surface_velocity = pose.velocity_at(contact);
      relative -= surface_velocity;
      descent -= dot(surface_velocity, normal) * flight.seconds;
    }

    // Count only the depth gained in this flight, so that a particle that started inside is lifted out without
    // bouncing.
    const float depth = lesser(greater(touch.height, descent), 0.0F);
    const float end_speed = dot(relative, normal);
    const float gravity = dot(flight.acceleration, normal);
    const float approach = lesser(end_speed, 0.0F);
    const float speed = sqrtf(greater(mul_add(-2 * gravity, depth, approach * approach), 0.0F));
    const float left = lesser(-2 * depth / greater(speed - approach, kTiny), flight.seconds);

    const float skin = clearance(flight.from, particle.position, normal, extent);
    const vec3 lag = mul_add(flight.acceleration, 0.5F * left, -particle.velocity);
    const vec3 struck = mul_add(lag, left, particle.position);
    const float struck_height = mul_add(dot(lag - (relative - particle.velocity), normal), left, touch.height);

    // A bounce that lifts the particle off its support leaves it to fall freely.
    const float held = may_be_wedged ? greater(dot(flight.support, normal), 0.0F) : 0;
    const float fall = gravity - held;
    const float pressure = -0.5F * fall * step_seconds;
    const float rebound = surface.bounce * speed;
    const bool rests = rebound < pressure;  // it would land again within a step
    const float new_speed = rests ? 0 : mul_add(fall, left, rebound);
    const float new_height = rests ? 0 : greater(0.5F * (rebound + new_speed) * left, 0.0F);
    const float lift = new_height + skin - touch.height;
    const float load = rests ? -gravity : 0;
    float impulse = greater(new_speed - end_speed, 0.0F);

    if (may_be_wedged && dot(flight.support, flight.support) > 0) {
      const vec3 released = flight.support * (((held > 0) & !rests) ? 1.0F : 0.0F);
      const float regained = dot(released, normal);
      const float reach = 0.5F * left * left;
      const Groove groove(normal, flight.support - released);
      impulse = greater(mul_add(regained, left, new_speed - end_speed), 0.0F);
      particle.position += mul_add(released, -reach, groove.push(mul_add(regained, reach, lift), reach));
      particle.velocity += mul_add(released, -left, groove.push(impulse, left));
      flight.acceleration += groove.push(load, 1) - released;
    } else {
      particle.position = mul_add(normal, lift, particle.position);
      particle.velocity = mul_add(normal, impulse, particle.velocity);
      flight.acceleration = mul_add(normal, load, flight.acceleration);
    }
    if (surface.friction > 0) {
      const vec3 change = friction_change(mul_add(normal, -end_speed, relative), surface.friction * impulse);
      // Friction acts all at once in a bounce, but evenly over the remaining time while sliding.
      particle.position = mul_add(change, rests ? 0.5F * left : left, particle.position);
      particle.velocity += change;
    }

    flight.from = mul_add(normal, is_thin ? 0 : skin + greater(descent - touch.height, 0.0F), contact);
    flight.chord_seconds *= 1 - lesser(touch.fraction, 1.0F);
    flight.seconds = left;
    flight.support = normal * (rests ? -fall : 0);
    // A resting particle falls through its clearance at every step. Far from the origin the clearance is large, so the
    // second test keeps that fall from counting as a collision.
    const bool collides = (speed > greater(pressure, kLeastImpactSpeed)) & (speed * speed > -16 * fall * skin);
    return {mul_add(normal, skin - struck_height, struck), left, collides};
  }
};

}  // namespace spindrift::kernels

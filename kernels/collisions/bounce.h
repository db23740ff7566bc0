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
template <class Real>
struct FlightOf {
  Vec3<Real> from;
  Vec3<Real> acceleration;
  Real seconds;
  Vec3<Real> support;  // the part of the acceleration that comes from a surface that the particle rests on
  /// The duration of the chord. It can differ from `seconds`, which a bounce takes from the parabola and not the chord.
  Real chord_seconds;
};

template <class Real>
SPINDRIFT_PORTABLE FlightOf<Real> flight_from(const ParticleOf<Real>& start, const ParticleOf<Real>& end,
                                              Real seconds) {
  return {start.position, (end.velocity - start.velocity) * (1 / greater(seconds, kTiny)), seconds, vec3(0), seconds};
}

/// Slower impacts, in m/s, are not collisions. The usual threshold scales with the acceleration into the surface, which
/// vanishes for a particle wedged between two surfaces.
constexpr float kLeastImpactSpeed = 1e-4F;

template <class Real>
struct ImpactOf {
  Vec3<Real> position;
  Real seconds_left;
  /// 0 for a particle that only presses on the surface, as one at rest does at every step.
  Int<Real> is_collision;
};
using Impact = ImpactOf<float>;

/// How far to lift a point of the chord off a surface so that rounding cannot put it back inside.
template <class Real>
SPINDRIFT_PORTABLE Real clearance(Vec3<Real> from, Vec3<Real> to, Vec3<Real> normal, vec3 extent) {
  return dot(magnitudes(normal), magnitudes(from) + magnitudes(to) + extent) * 0x1p-22F;
}

/// Coulomb friction: takes up to `grip` off the sliding speed, without reversing it. Returns the change of velocity.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> friction_change(Vec3<Real> sliding, Real grip) {
  return sliding * -lesser(grip * inverse_sqrt(dot_add(sliding, sliding, kTiny)), 1.0F);
}

/// Splits a push between the surface that is hit and the one that the particle rests on, so that the particle stays on
/// both. In a narrow groove the supporting surface must push harder. In a wide one it pushes less, but cannot pull.
template <class Real>
class Groove {
 public:
  SPINDRIFT_PORTABLE Groove(Vec3<Real> normal, Vec3<Real> support)
      : normal_(normal), up_(direction_of(support)), load_(dot(up_, support)), overlap_(dot(up_, normal)) {}

  /// The combined push whose component along the normal is `amount`. `reach` converts an acceleration to the same
  /// units.
  SPINDRIFT_PORTABLE Vec3<Real> push(Real amount, Real reach) const {
    const Real eased = lesser(amount * (overlap_ / greater(mul_add(-overlap_, overlap_, 1), 0.01F)), load_ * reach);
    return mul_add(up_, -eased, normal_ * mul_add(eased, overlap_, amount));
  }

 private:
  Vec3<Real> normal_;
  Vec3<Real> up_;
  Real load_;
  Real overlap_;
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

  template <class Real>
  SPINDRIFT_PORTABLE ImpactOf<Real> operator()(ParticleOf<Real>& particle, FlightOf<Real>& flight,
                                               const TouchOf<Real>& touch) const {
    const Vec3<Real> normal = touch.normal;
    const Vec3<Real> travel = particle.position - flight.from;
    const Vec3<Real> contact = mul_add(travel, lesser(touch.fraction, 1.0F), flight.from);
    Vec3<Real> relative = particle.velocity;
    Real descent = dot(travel, normal);
    if (surface.moves) {
      const Vec3<Real> surface_velocity = pose.velocity_at(contact);
      relative -= surface_velocity;
      descent -= dot(surface_velocity, normal) * flight.seconds;
    }

    // Count only the depth gained in this flight, so that a particle that started inside is lifted out without
    // bouncing.
    const Real depth = lesser(greater(touch.height, descent), 0.0F);
    const Real end_speed = dot(relative, normal);
    const Real gravity = dot(flight.acceleration, normal);
    const Real approach = lesser(end_speed, 0.0F);
    const Real speed = sqrtf(greater(mul_add(-2 * gravity, depth, approach * approach), 0.0F));
    const Real left = lesser(-2 * depth / greater(speed - approach, kTiny), flight.seconds);

    const Real skin = clearance(flight.from, particle.position, normal, extent);
    const Vec3<Real> lag = mul_add(flight.acceleration, 0.5F * left, -particle.velocity);
    const Vec3<Real> struck = mul_add(lag, left, particle.position);
    const Real struck_height = mul_add(dot(lag - (relative - particle.velocity), normal), left, touch.height);

    // A bounce that lifts the particle off its support leaves it to fall freely.
    const Real held = choose(may_be_wedged, greater(dot(flight.support, normal), 0.0F), 0);
    const Real fall = gravity - held;
    const Real pressure = -0.5F * fall * step_seconds;
    const Real rebound = surface.bounce * speed;
    const Bool<Real> rests = rebound < pressure;  // it would land again within a step
    const Real new_speed = choose(rests, 0, mul_add(fall, left, rebound));
    const Real new_height = choose(rests, 0, greater(0.5F * (rebound + new_speed) * left, 0.0F));
    const Real lift = new_height + skin - touch.height;
    const Real load = choose(rests, -gravity, 0);
    Real impulse = greater(new_speed - end_speed, 0.0F);

    ParticleOf<Real> pushed{mul_add(normal, lift, particle.position), mul_add(normal, impulse, particle.velocity)};
    Vec3<Real> acceleration = mul_add(normal, load, flight.acceleration);
    if (const Bool<Real> is_wedged = dot(flight.support, flight.support) > 0; may_be_wedged && any(is_wedged)) {
      const Vec3<Real> released = flight.support * choose((held > 0) & !rests, 1.0F, 0.0F);
      const Real regained = dot(released, normal);
      const Real reach = 0.5F * left * left;
      const Groove<Real> groove(normal, flight.support - released);
      impulse = choose(is_wedged, greater(mul_add(regained, left, new_speed - end_speed), 0.0F), impulse);
      const ParticleOf<Real> wedged{
          particle.position + mul_add(released, -reach, groove.push(mul_add(regained, reach, lift), reach)),
          particle.velocity + mul_add(released, -left, groove.push(impulse, left))};
      pushed = choose(is_wedged, wedged, pushed);
      acceleration = choose(is_wedged, flight.acceleration + (groove.push(load, 1) - released), acceleration);
    }
    particle = pushed;
    flight.acceleration = acceleration;
    if (surface.friction > 0) {
      const Vec3<Real> change = friction_change(mul_add(normal, -end_speed, relative), surface.friction * impulse);
      // Friction acts all at once in a bounce, but evenly over the remaining time while sliding.
      particle.position = mul_add(change, choose(rests, 0.5F * left, left), particle.position);
      particle.velocity += change;
    }

    flight.from = mul_add(normal, choose(is_thin, 0, skin + greater(descent - touch.height, 0.0F)), contact);
    flight.chord_seconds *= 1 - lesser(touch.fraction, 1.0F);
    flight.seconds = left;
    flight.support = normal * choose(rests, -fall, 0);
    // A resting particle falls through its clearance at every step. Far from the origin the clearance is large, so the
    // second test keeps that fall from counting as a collision.
    const Bool<Real> collides = (speed > greater(pressure, kLeastImpactSpeed)) & (speed * speed > -16 * fall * skin);
    return {mul_add(normal, skin - struck_height, struck), left, choose(collides, 1, 0)};
  }
};

}  // namespace spindrift::kernels

#include "host/steppers/grains/contact_model.h"

#include <algorithm>

namespace spindrift {

double substeps_for(const Contacts& contacts, double steps_per_second) {
  // With h the substep, twelve dashpots overshoot once drag * h passes an eighth. And each bounce gains a little
  // energy from being cut into steps, which the dashpots take out again while stiffness * h² <= 0.02 + 2 * drag * h.
  const double drag = contacts.damping + contacts.shear;
  const double for_spring = contacts.stiffness / (drag + std::sqrt(drag * drag + 0.02 * contacts.stiffness));
  return std::ceil(std::max(8 * drag, for_spring) / steps_per_second);
}

kernels::ContactLaw lower_contacts(const Contacts& contacts, double substep_seconds) {
  const double diameter = 2.0 * contacts.radius;
  const double spring = contacts.stiffness * substep_seconds;
  const double drag = (contacts.damping + contacts.shear) * substep_seconds;
  // A share of the kick between grains that overlap wholly, and pass each other within the substep.
  const double unit = (spring + drag / substep_seconds) * diameter * 0x1p-19;
  const auto in_units = [unit](double value) { return static_cast<float>(value / unit); };
  return {.diameter_squared = static_cast<float>(diameter * diameter),
          .stiffness = in_units(spring),
          .push_at_centre = in_units(spring * diameter - contacts.cohesion * substep_seconds),
          .shear = in_units(contacts.shear * substep_seconds),
          .drag = in_units(drag),
          .unit = static_cast<float>(unit),
          .crowd = static_cast<float>(std::min(4 / std::max(drag, spring * substep_seconds / 2), 4096.0))};
}

kernels::Grid grid_for(const Contacts& contacts, int64_t slots) {
  const auto entries = std::bit_ceil(static_cast<uint32_t>(std::max<int64_t>(slots * 3 / 2, 4096)));
  // The table is about a cube. The golden section sets each wrap of a longer scene off from those before it.
  const double side = std::round(std::cbrt(entries));
  return {.cells_per_metre = (1 - 1e-6) / (2.0 * contacts.radius),
          .entries = entries,
          .row_stride = static_cast<uint32_t>(side) + 3,
          .layer_stride = static_cast<uint32_t>(entries / (side + 0.382)),
          .starts = nullptr};
}

}  // namespace spindrift

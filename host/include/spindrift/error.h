#pragma once

#include <stdexcept>

namespace spindrift {

/// The fault is in a scene, a file or an option. The message says where, and what to change.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spindrift

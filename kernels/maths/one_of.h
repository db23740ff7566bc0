// A tagged union of plain data that device code can read, which std::variant is not.
#pragma once

#include <type_traits>

#include "kernels/maths/portable.h"

namespace spindrift::kernels {

template <class... Kinds>
union Overlay {};

template <class First, class... Rest>
union Overlay<First, Rest...> {
  First first;
  Overlay<Rest...> rest;

  SPINDRIFT_PORTABLE Overlay() : first{} {}
};

template <class... Kinds>
class OneOf {
 public:
  static constexpr int kKinds = sizeof...(Kinds);
  template <template <class...> class List>
  using As = List<Kinds...>;

  /// Calls `action<Kind>(number)` for each kind in turn.
  template <class Action>
  SPINDRIFT_PORTABLE static void for_each_kind(Action action) {
    int number = 0;
    (action.template operator()<Kinds>(number++), ...);
  }

  SPINDRIFT_PORTABLE int kind() const { return kind_; }

  template <class Kind>
  SPINDRIFT_PORTABLE bool holds() const {
    bool found = false;
    for_each_kind([&]<class Other>(int number) { found |= std::is_same_v<Kind, Other> && number == kind_; });
    return found;
  }

  /// Becomes `value`, and returns the stored copy.
  template <class Kind>
  Kind& hold(const Kind& value) {
    for_each_kind([this]<class Other>(int number) { kind_ = std::is_same_v<Kind, Other> ? number : kind_; });
    return find<Kind>(overlay_) = value;
  }

  /// For a caller that knows the kind.
  template <class Kind>
  SPINDRIFT_PORTABLE const Kind& as() const {
    return find<Kind>(overlay_);
  }

  template <class Visitor>
  SPINDRIFT_PORTABLE void visit(Visitor visitor) const {
    dispatch<0>(overlay_, visitor);
  }
  template <class Visitor>
  SPINDRIFT_PORTABLE void visit(Visitor visitor) {
    dispatch<0>(overlay_, visitor);
  }

 private:
  template <class Kind, class Members>
  SPINDRIFT_PORTABLE static auto& find(Members& members) {
    if constexpr (std::is_same_v<decltype(members.first), Kind>) {
      return members.first;
    } else {
      return find<Kind>(members.rest);
    }
  }

  template <int Number, class Members, class Visitor>
  SPINDRIFT_PORTABLE void dispatch(Members& members, Visitor& visitor) const {
    if constexpr (Number + 1 < kKinds) {
      if (kind_ != Number) {
        dispatch<Number + 1>(members.rest, visitor);
        return;
      }
    }
    visitor(members.first);
  }

  Overlay<Kinds...> overlay_;
  int kind_ = 0;
};

}  // namespace spindrift::kernels

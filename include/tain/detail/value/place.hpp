// Where a value that is being read goes.
#pragma once

#include <tain/detail/value/defaults.hpp>

namespace tain::detail {

struct Place {
  const Type& type;
  void* address;
  /// Part of the caller's object, which must not change before the commit. Anything else belongs to the
  /// load, and is written directly.
  bool live = false;
  const bounded* bounds = nullptr;
  /// Null where the place starts as its default, so that nothing need be done for what the input lacks.
  const Origin* origin = nullptr;
  /// An element, or what an optional or variant holds: unlike a member, it has no initialiser to fall back
  /// on.
  bool is_part = false;

  /// A part of a container, which has been made anew.
  [[nodiscard]] Place part(const Type& inner, void* at) const noexcept {
    return {inner, at, false, bounds, nullptr, true};
  }
};

}  // namespace tain::detail

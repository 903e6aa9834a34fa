// Notices a base that is taken for the whole of a derived object.
#pragma once

#include <tain/detail/value/parts.hpp>

namespace tain::detail {

Result<void> check_polymorphic(View object);

/// Fails where the object is known to be part of a derived one, whose own members a copy or a save would
/// lose.
inline Result<void> check_exact(View object) {
  if (shape(object.type()) != Shape::record || raw(object.type()).ops == nullptr) [[likely]]
    return {};
  return check_polymorphic(object);
}

}  // namespace tain::detail

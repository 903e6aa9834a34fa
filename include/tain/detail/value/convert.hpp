// The conversions that get, set and call make between a C++ value and a property or parameter.
#pragma once

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/number_text.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

inline bool is_number(const Type& type) noexcept {
  return type.kind() == Kind::integer || type.kind() == Kind::floating;
}

/// The alternative of a variant that is exactly `wanted`, or SIZE_MAX.
std::size_t find_alternative(const Type& variant, const Type& wanted) noexcept;

enum class Conversion : std::uint8_t {
  none,
  upcast,
  number,
  string,
  handle,
  add_const,
  from_form,
  to_form,
  unwrap,
  wrap,
  pick,
  alternative
};

Conversion find_conversion(const Type& from, const Type& to) noexcept;

/// C++ would hand the object itself from one such pointer to the other, where a conversion clones it.
inline bool are_owning_pointers(const Type& from, const Type& to) noexcept {
  return from.kind() == Kind::pointer && to.kind() == Kind::pointer;
}

TAIN_DETAIL_COLD std::unexpected<Error> would_clone(const Type& given, const Type& wanted);

}  // namespace tain::detail

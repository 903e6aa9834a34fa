// Markers for classes that must also build on compilers without reflection.
#pragma once

#include <tain/annotations.hpp>
#include <tain/detail/describe/list_macros.hpp>
#include <tain/detail/describe/lists.hpp>

namespace tain {
inline namespace annotations {

/// In `TAIN_CLASS` or `TAIN_DESCRIBE`: the direct bases, in declaration order. `tain::Object` and bases
/// with nothing to describe may be left out.
template <class... Base>
inline constexpr detail::Bases<Base...> bases{};

/// In `TAIN_DESCRIBE` or `TAIN_ENUM`: the list leaves members out on purpose.
inline constexpr Flag partial{detail::flag::partial};

/// In `TAIN_DESCRIBE`: the members that the list leaves out are properties, as in a plain struct. It needs
/// reflection.
inline constexpr Flag and_the_rest{detail::flag::and_the_rest};

/// In `TAIN_MEMBER`: picks one overload, as in `with_signature<int(float) const>`.
template <class Function>
inline constexpr detail::Overload<Function> with_signature{};

/// In `TAIN_MEMBER`: the name of the function's next parameter, which only reflection can see.
template <std::size_t Size>
consteval auto with_parameter(const char (&name)[Size]) noexcept {
  return detail::Text<detail::flag::parameter, Size>(name);
}

}  // namespace annotations
}  // namespace tain

/// First in a class that uses `TAIN_MEMBER`: `TAIN_CLASS(Enemy, tain::bases<Actor>, annotations...)`.
#define TAIN_CLASS(Self, ...) TAIN_DETAIL_CLASS(Self __VA_OPT__(, ) __VA_ARGS__)

/// In front of a member: `TAIN_MEMBER(health, editable, saved) int health = 100;`.
#define TAIN_MEMBER(name, ...) TAIN_DETAIL_MEMBER(name __VA_OPT__(, ) __VA_ARGS__)

/// Describes a class from outside, in its own namespace or the global one. A member is `name` (editable
/// and saved) or `(name, annotations...)`; the class is `Name` or `(Name, annotations...)`.
#define TAIN_DESCRIBE(type, ...) TAIN_DETAIL_LIST(TAIN_DETAIL_MEMBER_ITEM, type __VA_OPT__(, ) __VA_ARGS__)

/// Lists an enum's enumerators, in the same notation and place as `TAIN_DESCRIBE`.
#define TAIN_ENUM(type, ...) TAIN_DETAIL_LIST(TAIN_DETAIL_ENUM_ITEM, type __VA_OPT__(, ) __VA_ARGS__)

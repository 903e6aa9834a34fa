// Checked casts without RTTI.
#pragma once

#include <cstddef>
#include <type_traits>

#include <tain/object/object.hpp>

namespace tain {
namespace detail {

template <class To>
TAIN_DETAIL_INLINE bool has_ancestor(const Type& type) noexcept {
  constexpr std::size_t level = raw(type_of<To>()).depth - 1;
  if constexpr (level >= least_lineage) {
    if (raw(type).depth <= level) return false;
  }
  return raw(type).lineage[level] == key_for<To>();
}

template <class From, class To>
using LikeConst = std::conditional_t<std::is_const_v<From>, const To, To>;

}  // namespace detail

/// `object` as a `To`, or null if it is null or not one. `From` is a tain::Object, or a class for which
/// `const tain::Type& tain_dynamic_type(const From&)` is found by argument-dependent look-up. `To` may also
/// be a described base beside the main line, such as an interface.
template <class To, class From>
  requires detail::Dynamic<std::remove_cv_t<From>>
[[nodiscard]] TAIN_DETAIL_INLINE detail::LikeConst<From, To>* cast(From* object) noexcept {
  using Target = detail::LikeConst<From, To>;
  if constexpr (std::is_convertible_v<From*, Target*>) {
    return object;
  } else if constexpr (requires { static_cast<Target*>(object); }) {
    const bool is_one =
        object != nullptr && detail::has_ancestor<std::remove_cv_t<To>>(tain_dynamic_type(*object));
    return is_one ? static_cast<Target*>(object) : nullptr;
  } else {
    return object != nullptr ? View(*object).get_if<Target>() : nullptr;
  }
}

/// Whether the object is a `T` or derives from one.
template <class T, class From>
  requires detail::Dynamic<From>
[[nodiscard]] bool is_a(const From& object) noexcept {
  return cast<T>(std::addressof(object)) != nullptr;
}

}  // namespace tain

// Barriers that stop the optimiser from folding or dropping measured work.
#pragma once

#include <string_view>
#include <type_traits>

namespace bench {

/// `value`, with all that the optimiser knew about it forgotten. Nothing that depends on the
/// result can be hoisted out of a loop.
template <class T>
  requires std::is_scalar_v<T>
[[gnu::always_inline]] inline T opaque(T value) {
  asm volatile("" : "+r"(value));
  return value;
}

[[gnu::always_inline]] inline std::string_view opaque(std::string_view text) {
  return {opaque(text.data()), opaque(text.size())};
}

/// Makes `object`, and all that it points to, exist in memory at this point.
template <class T>
[[gnu::always_inline]] inline void keep(const T& object) {
  asm volatile("" : : "r"(&object) : "memory");
}

}  // namespace bench

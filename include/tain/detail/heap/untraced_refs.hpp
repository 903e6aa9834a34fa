// Refuses, at compile time, a managed class in which a reference could hide from the collector.
#pragma once

#include <cstddef>
#include <type_traits>

#include <tain/ref.hpp>
#include <tain/type.hpp>

#include <tain/detail/type/hidden_refs.hpp>

namespace tain::detail {

template <class T, bool IsHooked = false>
void check_traceable() noexcept;

template <bool IsHooked>
struct UntraceableSearch {
  Mistake mistake;

  /// Functions are instantiated late, so a class may contain itself.
  template <class T>
  static consteval HiddenRef in_class() {
    [[maybe_unused]] constexpr auto instantiated = &check_traceable<T, IsHooked>;
    return {};
  }
  /// Its owner's hook cannot answer for a class that may be any derived one.
  template <class T>
  static consteval HiddenRef in_component() {
    return UntraceableSearch<false>::template in_class<T>();
  }

  template <class Stored, bool Untraced>
  constexpr void member([[maybe_unused]] const char* name, std::size_t /*offset*/) noexcept {
    if constexpr (!Untraced) {
      constexpr Untraceable why = why_untraceable<std::remove_cv_t<Stored>, IsHooked>;
      if constexpr (why == Untraceable::no) {
        [[maybe_unused]] constexpr HiddenRef none =
            search_classes<UntraceableSearch, std::remove_cv_t<Stored>>();
      } else {
        mistake.note("@::% %", name[0] != '\0' ? name : "(base)", sentence_for(why));
      }
    }
  }

  template <class Stored, auto Locate>
  constexpr void virtual_base() noexcept {
    member<Stored, false>("", 0);
  }
};

template <class T, bool IsHooked>
consteval Mistake find_untraceable() {
  UntraceableSearch<IsHooked || HasTraceHook<T>> search;
  visit_storage<T>(search);
  return search.mistake;
}

template <class T, bool IsHooked>
inline constexpr Mistake untraceable_mistake = find_untraceable<T, IsHooked>();

template <class T, bool IsHooked>
void check_traceable() noexcept {
  report<T, untraceable_mistake<T, IsHooked>>();
}

}  // namespace tain::detail

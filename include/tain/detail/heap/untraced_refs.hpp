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
  Mistakes& mistakes;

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
        mistakes.note("@::% %", name[0] != '\0' ? name : "(base)", sentence_for(why));
      }
    }
  }

  template <class Stored, auto Locate>
  constexpr void virtual_base() noexcept {
    member<Stored, false>("", 0);
  }
};

template <class T, bool IsHooked>
struct UntraceableIn {
  static consteval void run(Mistakes& found) {
    UntraceableSearch<IsHooked || HasTraceHook<T>> search{found};
    visit_storage<T>(search);
  }
  static consteval std::size_t count() {
    Mistakes counter;
    run(counter);
    return counter.count;
  }
};

template <class T, bool IsHooked>
void check_traceable() noexcept {
  report<T, UntraceableIn<T, IsHooked>, UntraceableIn<T, IsHooked>::count()>();
}

}  // namespace tain::detail

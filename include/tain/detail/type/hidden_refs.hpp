// Searches a class, and the classes inside it, for a member in which a reference could hide from the
// collector. A table keeps the outcome, because a heap meets some classes only at run time.
#pragma once

#include <cstddef>
#include <type_traits>

#include <tain/detail/type/untraceable.hpp>

namespace tain::detail {

/// A class's `tain_trace` answers for the type erasers in it, and in its bases and plain members.
template <class Stored, bool IsHooked>
inline constexpr Untraceable why_untraceable =
    IsHooked && untraceable_in<Stored>() == Untraceable::erased ? Untraceable::no : untraceable_in<Stored>();

template <class T>
concept OwningPointer =
    inside<T> == Inside::pointee || (inside<T> == Inside::held && PointerAdapter<AdapterFor<T>, T>);

/// Gives the first finding of `Search::in_class` for a class that `T` is or holds, or of
/// `Search::in_component` for one that it holds by its dynamic type.
template <class Search, class T, bool IsPointee = false>
consteval HiddenRef search_classes() {
  constexpr bool is_class = inside<T> == Inside::members || std::is_union_v<T>;
  if constexpr (is_ref<T> || is_other_handle<T> || is_undefined_class<T>()) {
    return {};
  } else if constexpr (is_class && standard_family<T> == Standard::none) {
    if constexpr (IsPointee && Dynamic<T>) {
      return Search::template in_component<T>();
    } else {
      return Search::template in_class<T>();
    }
  } else {
    const auto among = []<class... Part>(Parts<Part...>) consteval {
      HiddenRef first;
      ((first = first.found ? first : search_classes<Search, Part, OwningPointer<T>>()), ...);
      return first;
    };
    if constexpr (is_class) {
      return among(possible_parts_of<T>());
    } else {
      return among(parts_of<T>());
    }
  }
}

/// How many containers of classes deep a table's search goes, which ends it in a class that contains itself.
inline constexpr int table_search_depth = 16;

template <class T, int Depth, bool IsHooked>
consteval HiddenRef find_hidden_ref();

template <class T, int Depth, bool IsHooked>
TAIN_DETAIL_TABLE inline constexpr HiddenRef hidden_ref_in = find_hidden_ref<T, Depth, IsHooked>();

template <int Depth, bool IsHooked>
struct HiddenRefSearch {
  HiddenRef first;

  template <class T>
  static consteval HiddenRef in_class() {
    if constexpr (Depth < 0) {
      return {};
    } else {
      return hidden_ref_in<T, Depth, IsHooked>;
    }
  }
  /// The collector asks a component's own table.
  template <class T>
  static consteval HiddenRef in_component() {
    return {};
  }

  template <class Stored, bool Untraced>
  constexpr void member([[maybe_unused]] const char* name, std::size_t /*offset*/) noexcept {
    using Plain = std::remove_cv_t<Stored>;
    if constexpr (!Untraced && !is_ref<Plain> && !std::is_arithmetic_v<Plain>) search<Plain>(name);
  }
  template <class Stored, auto Locate>
  constexpr void virtual_base() noexcept {
    member<Stored, false>("", 0);
  }

 private:
  template <class Plain>
  constexpr void search([[maybe_unused]] const char* name) noexcept {
    constexpr Untraceable why = why_untraceable<Plain, IsHooked>;
    // Another file may see the whole of an incomplete type, so that is left to the tracing itself.
    if constexpr (why == Untraceable::no) {
      constexpr bool is_part = inside<Plain> == Inside::members && standard_family<Plain> == Standard::none;
      constexpr HiddenRef inner =
          search_classes<HiddenRefSearch<Depth - (is_part ? 0 : 1), IsHooked>, Plain>();
      if (!first.found) first = inner;
    } else if constexpr (why != Untraceable::incomplete) {
      if (!first.found) first = {true, {}, name[0] != '\0' ? name : "(base)", sentence_for(why)};
    }
  }
};

template <class T>
consteval HiddenRef search_members(auto search) {
  visit_storage<T>(search);
  return search.first;
}

template <class T, int Depth, bool IsHooked>
consteval HiddenRef find_hidden_ref() {
  constexpr HiddenRef first =
      detail::search_members<T>(HiddenRefSearch < Depth, IsHooked || HasTraceHook < T >> {});
  if constexpr (first.found && first.owner.empty()) {
    return {true, spelling<T>(), first.member, first.why};
  } else {
    return first;
  }
}

/// A function is instantiated at the end of the file, where the classes that `T` owns have been defined.
template <class T>
const HiddenRef* late_hidden_ref() noexcept {
  if constexpr (hidden_ref_in<T, table_search_depth, false>.found) {
    return &hidden_ref_in<T, table_search_depth, false>;
  } else {
    return nullptr;
  }
}

}  // namespace tain::detail

// Tells which kind of tain::Adapter a type has, and what an incomplete one lacks.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/describe/outline.hpp>

namespace tain::detail {

template <class T>
concept Adapted = !requires { typename Adapter<T>::TainNotSpecialised; };

template <class A>
concept FormAdapter = requires { typename A::Form; };
template <class A>
concept SequenceAdapter = requires { typename A::Element; };
template <class A>
concept TableAdapter = requires { typename A::Key; };
template <class A>
concept MapAdapter = requires { typename A::Mapped; };
template <class A>
concept HolderAdapter = requires { typename A::Held; };
template <class A, class T>
concept StringAdapter = requires(const T& string) { A::view(string); };
template <class A, class T>
concept PointerAdapter = requires(T& pointer, typename A::Held* object) { A::adopt(pointer, object); };

/// The two ways in which a type that cannot be moved gets a new value where it is.
template <class A, class T>
concept AssignsInPlace = requires(T& to, const T& from) { A::assign(to, from); };
template <class A, class T>
concept RebuildsInPlace =
    requires(const T& from) { requires std::is_same_v<decltype(A::from_form(A::to_form(from))), T>; };

/// Stands for the function that an adapter's `for_each` is given.
struct AnyVisit {
  template <class... Part>
  void operator()(Part&&... /*unused*/) const noexcept {}
};

// Each phrase below follows "is or holds", and ends with its own advice.
#define TAIN_DETAIL_LACKS(function) "a type whose tain::Adapter is incomplete; it needs static " function

template <class T, class A = Adapter<T>>
consteval std::string_view lack_in_table() noexcept {
  using Key = typename A::Key;
  if constexpr (!requires(T& table) { A::for_each(table, AnyVisit{}); }) {
    return TAIN_DETAIL_LACKS("void for_each(T&, auto visit)");
  } else if constexpr (!MapAdapter<A>) {
    constexpr bool inserts = requires(T& set, Key& key) { A::insert(set, std::move(key)) ? 1 : 0; };
    return inserts ? "" : TAIN_DETAIL_LACKS("bool insert(T&, Key&&)");
  } else {
    using Mapped = typename A::Mapped;
    constexpr bool finds = requires(T& map, const Key& key, Mapped* found) { found = A::find(map, key); };
    constexpr bool inserts =
        requires(T& map, Key& key, Mapped* added) { added = A::insert(map, std::move(key)); };
    return !finds     ? TAIN_DETAIL_LACKS("Mapped* find(T&, const Key&)")
           : !inserts ? TAIN_DETAIL_LACKS("Mapped* insert(T&, Key&&)")
                      : "";
  }
}

template <class T, class A = Adapter<T>>
consteval std::string_view lack_in_string() noexcept {
  using Text = decltype(A::view(std::declval<const T&>()));
  if constexpr (!std::is_convertible_v<Text, std::string_view> || !std::is_trivially_destructible_v<Text>) {
    // A view of a string that was returned by value would dangle.
    return TAIN_DETAIL_LACKS("std::string_view view(const T&), which makes no copy, or else a Form");
  } else {
    constexpr bool assigns = requires(T& string, std::string_view text) { A::assign(string, text); };
    return assigns ? "" : TAIN_DETAIL_LACKS("void assign(T&, std::string_view)");
  }
}

/// The first function that a user's adapter lacks, or has with a signature that does not fit; or empty.
template <class T, class A = Adapter<T>>
consteval std::string_view lack_in_adapter() noexcept {
  if constexpr (FormAdapter<A>) {
    using Form = typename A::Form;
    constexpr bool gives = requires(const T& value) { Form(A::to_form(value)); };
    constexpr bool takes = requires(Form& form) { A::from_form(std::move(form)); };
    return !gives   ? TAIN_DETAIL_LACKS("Form to_form(const T&)")
           : !takes ? TAIN_DETAIL_LACKS("T from_form(Form)")
                    : "";
  } else if constexpr ((SequenceAdapter<A> || TableAdapter<A>) &&
                       !requires(const T& container) { static_cast<std::size_t>(A::size(container)); }) {
    return TAIN_DETAIL_LACKS("std::size_t size(const T&)");
  } else if constexpr (SequenceAdapter<A>) {
    constexpr bool resizes = requires(T& list, std::size_t size) { A::resize(list, size); };
    constexpr bool indexes = requires(T& list, std::size_t index, typename A::Element* element) {
      element = std::addressof(A::at(list, index));
    };
    return !resizes   ? TAIN_DETAIL_LACKS("void resize(T&, std::size_t)")
           : !indexes ? TAIN_DETAIL_LACKS("Element& at(T&, std::size_t)")
                      : "";
  } else if constexpr (TableAdapter<A>) {
    return lack_in_table<T>();
  } else if constexpr (HolderAdapter<A>) {
    using Held = typename A::Held;
    constexpr bool gets = requires(T& holder, Held* held) { held = A::get(holder); };
    // A pointer to an object that knows its type is filled through `adopt` alone.
    constexpr bool fills =
        (PointerAdapter<A, T> && Dynamic<Held>) || requires(T& holder) { A::emplace(holder); };
    return !gets ? TAIN_DETAIL_LACKS("Held* get(T&)") : !fills ? TAIN_DETAIL_LACKS("void emplace(T&)") : "";
  } else {
    return lack_in_string<T>();
  }
}

#undef TAIN_DETAIL_LACKS

}  // namespace tain::detail

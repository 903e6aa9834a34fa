// Tells which kind of tain::Adapter a type has, and what an incomplete one lacks.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/describe/outline.hpp>
#include <tain/result.hpp>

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
template <class A, class T>
concept IntrusiveAdapter = requires(T& pointer, typename A::Held* object) { A::share(pointer, object); };

/// The two ways in which a type that cannot be moved gets a new value where it is.
template <class A, class T>
concept AssignsInPlace = requires(T& to, const T& from) { A::assign(to, from); };
template <class A, class T>
concept RebuildsInPlace =
    requires(const T& from) { requires std::is_same_v<decltype(A::from_form(A::to_form(from))), T>; };

/// A raw pointer that stands for its object, and is no value of its own.
template <class T>
concept PlainPointer = std::is_pointer_v<T> && !Adapted<T>;

template <class Given, class A>
concept FormResult = std::is_same_v<Given, Result<typename A::Form>>;

/// Whether `to_form` always works: it takes no context, and gives no Result.
template <class T, class A = Adapter<T>>
concept AlwaysHasForm = requires(const T& value) { requires !FormResult<decltype(A::to_form(value)), A>; };

/// A type whose form needs more than a plain call: see checked_form.hpp.
template <class T, class A = Adapter<T>>
concept CheckedForm =
    FormAdapter<A> &&
    (std::is_pointer_v<T> || requires { typename A::Context; } || requires { A::refers; } || !AlwaysHasForm<T>);

/// Not the built-in one, which a handle that converts to bool would reach.
template <class T>
concept OwnEquality = requires(const T& a) { a.operator==(a); } || requires(const T& a) { operator==(a, a); };

template <class T>
concept SmartPointer = requires(const T& pointer) {
  static_cast<bool>(pointer);
  requires std::is_pointer_v<decltype(pointer.operator->())>;
};

template <class T>
concept CanRefer = std::is_copy_assignable_v<T> &&
                   (std::is_scalar_v<T> || OwnEquality<T> || std::has_unique_object_representations_v<T> ||
                    (SmartPointer<T> && sizeof(T) == sizeof(void*)));

/// A value that stands for something outside it, and so is copied and compared as it is.
template <class T, class A = Adapter<T>>
concept Referring = CheckedForm<T> && CanRefer<T> && !requires { requires !A::refers; };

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

template <class Given, class A>
concept GivesForm = FormResult<Given, A> || std::is_constructible_v<typename A::Form, Given>;

template <class T, class A = Adapter<T>>
consteval std::string_view lack_in_checked_form() noexcept {
  using Form = typename A::Form;
  constexpr bool gives = requires(const T& value) { requires GivesForm<decltype(A::to_form(value)), A>; } ||
                         requires(const T& value, typename A::Context& context) {
                           requires GivesForm<decltype(A::to_form(value, context)), A>;
                         };
  constexpr bool takes = requires(Form& form) {
    A::from_form(std::move(form));
  } || requires(Form& form, typename A::Context& context) { A::from_form(std::move(form), context); };
  constexpr bool has_context = requires { typename A::Context; };
  if (!gives && has_context) return TAIN_DETAIL_LACKS("Form to_form(const T&, Context&)");
  if (!gives) return TAIN_DETAIL_LACKS("Form to_form(const T&)");
  if (!takes && has_context) return TAIN_DETAIL_LACKS("T from_form(Form, Context&)");
  if (!takes) return TAIN_DETAIL_LACKS("T from_form(Form)");
  if (!std::is_default_constructible_v<Form>)
    return "a type whose tain::Adapter has a Form with no default constructor; give the form one";
  if (Referring<T> || (AlwaysHasForm<T> && !requires { requires A::refers; })) return "";
  return "a type that could not be copied or compared without a context; make it copyable and give it "
         "operator==, or let its adapter's to_form take no context and give no Result";
}

/// An owning pointer that can be copied is most likely shared, and a save would give each copy its own
/// object.
template <class T, class A = Adapter<T>>
consteval std::string_view lack_in_sharing() noexcept {
  if constexpr (IntrusiveAdapter<A, T>) {
    constexpr bool counts = requires(const T& pointer) { static_cast<std::size_t>(A::use_count(pointer)); };
    return !PointerAdapter<A, T> ? TAIN_DETAIL_LACKS("void adopt(T&, Held*)")
           : !counts             ? TAIN_DETAIL_LACKS("std::size_t use_count(const T&)")
                                 : "";
  } else if constexpr (PointerAdapter<A, T> && !std::is_same_v<T, std::shared_ptr<typename A::Held>> &&
                       !std::is_same_v<T, std::shared_ptr<const typename A::Held>> &&
                       !requires { requires !A::shares; }) {
    if (!std::is_copy_constructible_v<T>) return "";
    return TAIN_DETAIL_LACKS(
        "void share(T&, Held*) and use_count(const T&), as the pointer can be copied; or, if no two such "
        "pointers lead to one object, static constexpr bool shares = false");
  } else {
    return "";
  }
}

/// The first function that a user's adapter lacks, or has with a signature that does not fit; or empty.
template <class T, class A = Adapter<T>>
consteval std::string_view lack_in_adapter() noexcept {
  if constexpr (CheckedForm<T>) {
    return lack_in_checked_form<T>();
  } else if constexpr (FormAdapter<A>) {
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
    if (!gets) return TAIN_DETAIL_LACKS("Held* get(T&)");
    return fills ? lack_in_sharing<T>() : TAIN_DETAIL_LACKS("void emplace(T&)");
  } else {
    return lack_in_string<T>();
  }
}

#undef TAIN_DETAIL_LACKS

}  // namespace tain::detail

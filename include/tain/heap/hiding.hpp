// Refuses, at compile time, a managed class in which a reference could hide from the collector.
#pragma once

#include <type_traits>

#include <tain/heap/ref.hpp>
#include <tain/type/outline_of.hpp>
#include <tain/type/tracing.hpp>

namespace tain::detail {

template <class T>
concept Managed = std::is_class_v<T> && requires { sizeof(T); } && std::is_base_of_v<Object, T>;

template <class T>
inline constexpr bool is_other_handle = false;
template <class T>
inline constexpr bool is_other_handle<Weak<T>> = true;
template <class T>
inline constexpr bool is_other_handle<Root<T>> = true;

template <class T>
consteval bool plainly_holds_refs();

struct RefSearch {
  bool found = false;

  template <class Stored, bool Untraced>
  constexpr void member(const char* /*name*/, std::size_t /*offset*/) noexcept {
    if constexpr (!Untraced) found = found || plainly_holds_refs<std::remove_cv_t<Stored>>();
  }
  template <class Stored>
  constexpr void unreachable(const char* name) noexcept {
    member<Stored, false>(name, 0);
  }
};

/// Whether a Ref appears in the type as it is written, as in `Array<Ref<Enemy>>`.
template <class T>
consteval bool mentions_ref() {
  if constexpr (is_ref<T>) {
    return true;
  } else if constexpr (std::is_array_v<T>) {
    return mentions_ref<std::remove_cv_t<std::remove_extent_t<T>>>();
  } else if constexpr (!std::is_class_v<T>) {
    return false;
  } else {
    using Written =
        std::conditional_t<inside<T> == Inside::members, decltype(type_arguments(static_cast<T*>(nullptr))),
                           decltype(parts_of<T>())>;
    return []<class... Part>(Parts<Part...>) consteval { return (mentions_ref<Part>() || ...); }(Written{});
  }
}

/// True only where there surely is a Ref: in the type as it is written, or in a member at any depth.
template <class T>
consteval bool plainly_holds_refs() {
  if constexpr (mentions_ref<T>()) {
    return true;
  } else if constexpr ((std::is_union_v<T> || inside<T> == Inside::members) && requires { sizeof(T); }) {
    RefSearch search;
    visit_storage<T>(search);
    return search.found;
  } else {
    return false;
  }
}

enum class Hiding : std::uint8_t {
  no,
  raw_pointer,
  reference,
  in_union,
  incomplete,
  untyped_pointer,
  container
};

template <class T>
consteval Hiding hiding_in();

template <class... Part>
consteval Hiding hiding_among(Parts<Part...> /*unused*/) {
  Hiding found = Hiding::no;
  ((found = found != Hiding::no ? found : hiding_in<Part>()), ...);
  return found;
}

/// For a class that is not a container that Tain knows, but whose template arguments say that it may be one.
template <class T, class... Argument>
consteval Hiding hiding_in_template(Parts<Argument...> arguments) {
  if constexpr (((Managed<Argument> &&
                  std::is_same_v<std::remove_cv_t<std::remove_reference_t<std::unwrap_reference_t<T>>>,
                                 Argument>) ||
                 ...)) {
    return Hiding::reference;
  } else if constexpr (((std::is_pointer_v<Argument> && Managed<std::remove_pointer_t<Argument>>) || ...)) {
    return hiding_among(arguments);
  } else {
    const bool suspect = ((!Managed<Argument> && plainly_holds_refs<Argument>()) || ...);
    return suspect && !std::is_empty_v<T> && !needs_tracing<T>() ? Hiding::container : Hiding::no;
  }
}

template <class T>
consteval Hiding hiding_in_pointee() {
  using Pointee = std::remove_cv_t<typename T::element_type>;
  if constexpr (!std::is_class_v<Pointee>) {
    return hiding_in<Pointee>();
  } else if constexpr (!requires { sizeof(Pointee); }) {
    return Hiding::incomplete;
  } else if constexpr (requires(T pointer) { pointer[0]; }) {
    return plainly_holds_refs<Pointee>() ? Hiding::container : Hiding::no;
  } else if constexpr (std::is_polymorphic_v<Pointee> && !std::is_final_v<Pointee> && !Dynamic<Pointee>) {
    return Hiding::untyped_pointer;
  } else {
    return hiding_in<Pointee>();
  }
}

/// Looks through containers, but not into classes, which answer for their own members.
template <class T>
consteval Hiding hiding_in() {
  if constexpr (std::is_reference_v<T>) {
    return Managed<std::remove_cvref_t<T>> ? Hiding::reference : Hiding::no;
  } else if constexpr (std::is_pointer_v<T>) {
    using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
    return Managed<Pointee> ? Hiding::raw_pointer : is_ref<Pointee> ? Hiding::container : Hiding::no;
  } else if constexpr (std::is_union_v<T>) {
    return plainly_holds_refs<T>() ? Hiding::in_union : Hiding::no;
  } else if constexpr (is_other_handle<T>) {
    return Hiding::no;
  } else if constexpr (inside<T> == Inside::pointee) {
    return hiding_in_pointee<T>();
  } else if constexpr (inside<T> == Inside::members) {
    return hiding_in_template<T>(decltype(type_arguments(static_cast<T*>(nullptr))){});
  } else {
    return hiding_among(parts_of<T>());
  }
}

template <class T>
void check_hiding() noexcept;

/// Has the classes inside `T` checked. Functions are instantiated late, so a class may contain itself.
template <class T>
constexpr void check_later() noexcept {
  if constexpr (inside<T> == Inside::members && !is_other_handle<T>) {
    if constexpr (standard_family<T> == Standard::none) {
      [[maybe_unused]] constexpr auto instantiated = &check_hiding<T>;
    }
  } else {
    []<class... Part>(Parts<Part...>) { (check_later<Part>(), ...); }(parts_of<T>());
  }
}

struct HidingSearch {
  Mistake mistake;

  template <class Stored, bool Untraced>
  constexpr void member([[maybe_unused]] const char* name, std::size_t /*offset*/) noexcept {
    if constexpr (!Untraced) {
      constexpr Hiding hiding = hiding_in<std::remove_cv_t<Stored>>();
      constexpr const char* sentences[] = {
          "",
          "@::% is a raw pointer to a managed object; use tain::Ref or tain::Weak",
          "@::% is a reference to a managed object; use tain::Ref or tain::Weak",
          "@::% is a union with a Ref that cannot be traced; use std::variant, or mark it untraced and write "
          "tain_trace",
          "@::% owns an incomplete type, whose Refs cannot be seen; include its header, or mark it untraced",
          "@::% owns a polymorphic object whose type is not known; derive that from tain::Object, or mark it "
          "untraced",
          "@::% holds Refs that cannot be seen; give its type a tain::Adapter, or mark it untraced and write "
          "tain_trace"};
      if constexpr (hiding == Hiding::no) {
        check_later<std::remove_cv_t<Stored>>();
      } else {
        mistake.note(sentences[static_cast<std::size_t>(hiding)], name[0] != '\0' ? name : "(base)");
      }
    }
  }

  template <class Stored>
  constexpr void unreachable(const char* name) noexcept {
    if constexpr (needs_tracing<Stored>())
      mistake.note("@ has the virtual base %, whose Refs cannot be traced; make it an ordinary base", name);
  }
};

template <class T>
consteval Mistake find_hiding() {
  HidingSearch search;
  visit_storage<T>(search);
  return search.mistake;
}

template <class T>
inline constexpr Mistake hiding_mistake = find_hiding<T>();

template <class T>
void check_hiding() noexcept {
  report<T, hiding_mistake<T>>();
}

}  // namespace tain::detail

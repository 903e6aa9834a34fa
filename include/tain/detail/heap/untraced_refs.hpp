// Refuses, at compile time, a managed class in which a reference could hide from the collector.
#pragma once

#include <memory>
#include <type_traits>

#include <tain/ref.hpp>
#include <tain/type.hpp>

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
inline constexpr bool is_other_handle<std::weak_ptr<T>> = true;

/// How many containers deep a search goes, which ends it in a class that contains itself.
inline constexpr int search_depth = 6;

template <class T, int Depth = search_depth>
consteval bool plainly_holds_refs();

template <int Depth>
struct RefSearch {
  bool found = false;

  template <class Stored, bool Untraced>
  constexpr void member(const char* /*name*/, std::size_t /*offset*/) noexcept {
    if constexpr (!Untraced) found = found || plainly_holds_refs<std::remove_cv_t<Stored>, Depth>();
  }
  template <class Stored, auto Locate>
  constexpr void virtual_base() noexcept {
    member<Stored, false>("", 0);
  }
};

template <class T, int Depth>
consteval bool members_hold_refs() {
  RefSearch<Depth> search;
  visit_storage<T>(search);
  return search.found;
}

/// The template arguments of a class that Tain does not know, if it might be a container of them.
template <class T>
consteval auto possible_parts_of() {
  if constexpr (std::is_empty_v<T> || is_other_handle<T>) {
    return Parts<>{};
  } else {
    // The arguments may be a base's, and a base may name the class itself.
    return []<class... Argument>(Parts<Argument...>) consteval {
      return std::conditional_t<(std::is_same_v<T, Argument> || ...), Parts<>, Parts<Argument...>>{};
    }(decltype(type_arguments(static_cast<T*>(nullptr))){});
  }
}

/// A managed argument is a tag, as in `AssetId<Mesh>`, and so is one that derives from the class.
template <class T, class Argument, int Depth>
consteval bool argument_holds_refs() {
  if constexpr (is_undefined_class<Argument>() || Managed<Argument>) {
    return false;
  } else if constexpr (inside<Argument> == Inside::members) {
    return !std::is_base_of_v<T, Argument> && plainly_holds_refs<Argument, Depth>();
  } else {
    return plainly_holds_refs<Argument, Depth>();
  }
}

/// Whether a Ref, or an object whose dynamic type may have one, is in a member, element or template argument.
template <class T, int Depth>
consteval bool plainly_holds_refs() {
  if constexpr (is_ref<T>) {
    return true;
  } else if constexpr (Depth == 0 || is_other_handle<T> || is_undefined_class<T>()) {
    return false;
  } else if constexpr (std::is_union_v<T> || inside<T> == Inside::members) {
    return members_hold_refs<T, Depth>() || []<class... Argument>(Parts<Argument...>) consteval {
      return (argument_holds_refs<T, Argument, Depth - 1>() || ...);
    }(possible_parts_of<T>());
  } else {
    return []<class... Part>(Parts<Part...>) consteval {
      return (((inside<T> == Inside::pointee && Managed<Part>) || plainly_holds_refs<Part, Depth - 1>()) ||
              ...);
    }(parts_of<T>());
  }
}

enum class Untraceable : std::uint8_t {
  no,
  raw_pointer,
  reference,
  in_union,
  incomplete,
  untyped_pointer,
  container
};

template <class T>
inline constexpr Parts<> overlaid_parts{};
template <class T>
inline constexpr Parts<std::remove_cv_t<T>> overlaid_parts<Overlaid<T>>{};

template <class T>
consteval Untraceable untraceable_in();

template <class... Part>
consteval Untraceable untraceable_among(Parts<Part...> /*unused*/) {
  Untraceable found = Untraceable::no;
  ((found = found != Untraceable::no ? found : untraceable_in<Part>()), ...);
  return found;
}

template <class T, class Argument>
consteval bool is_held_object() {
  if constexpr (Managed<Argument>) {
    return !std::is_same_v<T, std::enable_shared_from_this<Argument>>;
  } else {
    return false;
  }
}

/// For a class that is not a container that Tain knows, but whose template arguments say that it may be one.
template <class T, class... Argument>
consteval Untraceable untraceable_in_template(Parts<Argument...> arguments) {
  if constexpr (((Managed<Argument> &&
                  std::is_same_v<std::remove_cv_t<std::remove_reference_t<std::unwrap_reference_t<T>>>,
                                 Argument>) ||
                 ...)) {
    return Untraceable::reference;
  } else if constexpr (((std::is_pointer_v<Argument> && Managed<std::remove_pointer_t<Argument>>) || ...)) {
    return untraceable_among(arguments);
  } else {
    constexpr bool suspect = (argument_holds_refs<T, Argument, search_depth>() || ...);
    if constexpr (standard_family<T> == Standard::none) {
      return suspect && !needs_tracing<T>() ? Untraceable::container : Untraceable::no;
    } else if constexpr (suspect) {
      // The library's own members are not checked, so its arguments stand in for them. A `stack` or an
      // `atomic` keeps them in its members, but a `future` does not.
      constexpr bool is_open =
          requires { typename T::container_type; } || std::is_trivially_destructible_v<T>;
      return is_open && needs_tracing<T>() ? untraceable_among(arguments) : Untraceable::container;
    } else {
      return !needs_tracing<T>() && (is_held_object<T, Argument>() || ...) ? Untraceable::container
                                                                           : untraceable_among(arguments);
    }
  }
}

template <class T>
consteval Untraceable untraceable_in_pointee() {
  using Pointee = std::remove_cv_t<typename T::element_type>;
  if constexpr (!std::is_class_v<Pointee>) {
    return untraceable_in<Pointee>();
  } else if constexpr (!requires { sizeof(Pointee); }) {
    return Untraceable::incomplete;
  } else if constexpr (requires(T pointer) { pointer[0]; }) {
    return plainly_holds_refs<Pointee>() ? Untraceable::container : Untraceable::no;
  } else if constexpr (std::is_polymorphic_v<Pointee> && !std::is_final_v<Pointee> && !Dynamic<Pointee>) {
    return Untraceable::untyped_pointer;
  } else {
    return untraceable_in<Pointee>();
  }
}

/// Looks through containers, but not into classes, which answer for their own members.
template <class T>
consteval Untraceable untraceable_in() {
  if constexpr (std::is_reference_v<T>) {
    return Managed<std::remove_cvref_t<T>> ? Untraceable::reference : Untraceable::no;
  } else if constexpr (std::is_pointer_v<T>) {
    using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_pointer_v<Pointee>) {
      return untraceable_in<Pointee>();
    } else {
      return Managed<Pointee>  ? Untraceable::raw_pointer
             : is_ref<Pointee> ? Untraceable::container
                               : Untraceable::no;
    }
  } else if constexpr (std::is_union_v<T>) {
    return plainly_holds_refs<T>() ? Untraceable::in_union : untraceable_among(overlaid_parts<T>);
  } else if constexpr (is_other_handle<T>) {
    return Untraceable::no;
  } else if constexpr (is_undefined_class<T>()) {
    return Untraceable::incomplete;
  } else if constexpr (standard_family<T> == Standard::optional && !Adapted<T>) {
    // Its value_type does not show whether it holds a reference.
    return untraceable_among(typename OwnArguments<T>::type{});
  } else if constexpr (inside<T> == Inside::pointee) {
    return untraceable_in_pointee<T>();
  } else if constexpr (inside<T> == Inside::members) {
    return untraceable_in_template<T>(possible_parts_of<T>());
  } else {
    return untraceable_among(parts_of<T>());
  }
}

template <class T>
void check_traceable() noexcept;

/// Has the classes inside `T` checked. Functions are instantiated late, so a class may contain itself.
template <class T>
constexpr void check_later() noexcept {
  if constexpr (is_other_handle<T> || is_undefined_class<T>()) {
    return;
  } else if constexpr (inside<T> == Inside::members || std::is_union_v<T>) {
    if constexpr (standard_family<T> == Standard::none) {
      [[maybe_unused]] constexpr auto instantiated = &check_traceable<T>;
    } else {
      []<class... Part>(Parts<Part...>) { (check_later<Part>(), ...); }(possible_parts_of<T>());
    }
  } else {
    []<class... Part>(Parts<Part...>) { (check_later<Part>(), ...); }(parts_of<T>());
  }
}

struct UntraceableSearch {
  Mistake mistake;

  template <class Stored, bool Untraced>
  constexpr void member([[maybe_unused]] const char* name, std::size_t /*offset*/) noexcept {
    if constexpr (!Untraced) {
      constexpr Untraceable why = untraceable_in<std::remove_cv_t<Stored>>();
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
      if constexpr (why == Untraceable::no) {
        check_later<std::remove_cv_t<Stored>>();
      } else {
        mistake.note(sentences[static_cast<std::size_t>(why)], name[0] != '\0' ? name : "(base)");
      }
    }
  }

  template <class Stored, auto Locate>
  constexpr void virtual_base() noexcept {
    member<Stored, false>("", 0);
  }
};

template <class T>
consteval Mistake find_untraceable() {
  UntraceableSearch search;
  visit_storage<T>(search);
  return search.mistake;
}

template <class T>
inline constexpr Mistake untraceable_mistake = find_untraceable<T>();

template <class T>
void check_traceable() noexcept {
  report<T, untraceable_mistake<T>>();
}

}  // namespace tain::detail

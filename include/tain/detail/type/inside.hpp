// Sorts C++ types by how the collector looks into them. Unlike kinds, this covers every type.
#pragma once

#include <cstdint>
#include <type_traits>

#include <tain/detail/type/standard_adapters.hpp>

namespace tain {

template <class T>
class Ref;
template <class T>
class RefList;

namespace detail {

template <class T>
inline constexpr bool is_ref = false;
template <class T>
inline constexpr bool is_ref<Ref<T>> = true;

template <class T>
inline constexpr bool is_ref_list = false;
template <class T>
inline constexpr bool is_ref_list<RefList<T>> = true;

/// How the collector looks into a type.
enum class Inside : std::uint8_t {
  nothing,
  ref,
  elements,
  entries,
  held,
  pointee,
  alternatives,
  tuple,
  form,
  members
};

template <class T>
consteval Inside find_inside() noexcept {
  if constexpr (is_ref<T>) {
    return Inside::ref;
  } else if constexpr (std::is_array_v<T>) {
    return std::extent_v<T> != 0 ? Inside::elements : Inside::nothing;
  } else if constexpr (!std::is_class_v<T>) {
    return Inside::nothing;
  } else if constexpr (Adapted<T>) {
    using A = Adapter<T>;
    return SequenceAdapter<A> ? Inside::elements
           : TableAdapter<A>  ? Inside::entries
           : HolderAdapter<A> ? Inside::held
           : FormAdapter<A>   ? Inside::form
                              : Inside::nothing;
  } else {
    switch (standard_family<T>) {
      case Standard::none:
      case Standard::other:
        return Inside::members;
      case Standard::sequence:
      case Standard::array:
        return Inside::elements;
      case Standard::map:
      case Standard::set:
        return Inside::entries;
      case Standard::optional:
        return Inside::held;
      case Standard::pointer:
        return Inside::pointee;
      case Standard::variant:
        return Inside::alternatives;
      case Standard::tuple:
        return Inside::tuple;
      default:
        return Inside::nothing;
    }
  }
}

template <class T>
inline constexpr Inside inside = find_inside<std::remove_cv_t<T>>();

template <class... Part>
struct Parts {};

template <template <class...> class Template, class... Part>
Parts<std::remove_cv_t<Part>...> type_arguments(const Template<Part...>*);
template <template <class, auto, auto...> class Template, class Part, auto First, auto... Rest>
Parts<std::remove_cv_t<Part>> type_arguments(const Template<Part, First, Rest...>*);
Parts<> type_arguments(const void*);

/// Unlike `type_arguments`, this does not look at bases, so the arguments need not be defined.
template <class T>
struct OwnArguments;
template <template <class...> class Template, class... Part>
struct OwnArguments<Template<Part...>> : std::type_identity<Parts<std::remove_cv_t<Part>...>> {};

template <class T>
consteval bool is_undefined_class() noexcept {
  if constexpr (inside<T> == Inside::members) {
    return !requires { sizeof(T); };
  } else {
    return false;
  }
}

/// The types that a container holds.
template <class T>
consteval auto parts_of() noexcept {
  constexpr Inside way = inside<T>;
  if constexpr (std::is_array_v<T>) {
    return Parts<std::remove_cv_t<std::remove_extent_t<T>>>{};
  } else if constexpr (way == Inside::elements && !Adapted<T>) {
    return Parts<std::remove_cv_t<typename T::value_type>>{};
  } else if constexpr (way == Inside::elements) {
    return Parts<typename Adapter<T>::Element>{};
  } else if constexpr (way == Inside::entries) {
    if constexpr (using A = AdapterFor<T>; MapAdapter<A>) {
      return Parts<typename A::Key, typename A::Mapped>{};
    } else {
      return Parts<typename A::Key>{};
    }
  } else if constexpr (way == Inside::held) {
    return Parts<std::remove_cv_t<typename AdapterFor<T>::Held>>{};
  } else if constexpr (way == Inside::pointee) {
    return Parts<std::remove_cv_t<typename T::element_type>>{};
  } else if constexpr (way == Inside::form) {
    return Parts<typename Adapter<T>::Form>{};
  } else if constexpr (way == Inside::alternatives || way == Inside::tuple) {
    return typename OwnArguments<std::remove_cv_t<T>>::type{};
  } else {
    return Parts<>{};
  }
}

/// A container may be declared with a type that is not defined yet, but then nothing can look into it.
template <class T>
consteval bool has_undefined_part() noexcept;

template <class Part>
consteval bool is_undefined_part() noexcept {
  if constexpr (inside<Part> == Inside::tuple || inside<Part> == Inside::alternatives) {
    return has_undefined_part<Part>();
  } else {
    return is_undefined_class<Part>();
  }
}

template <class T>
consteval bool has_undefined_part() noexcept {
  return []<class... Part>(Parts<Part...>) consteval {
    return (is_undefined_part<Part>() || ...);
  }(parts_of<T>());
}

/// False only where there is surely no Ref. It does not look into classes, since one may contain itself.
template <class T>
consteval bool might_hold_refs() noexcept {
  if constexpr (inside<T> == Inside::ref || inside<T> == Inside::members) {
    return true;
  } else {
    return []<class... Part>(Parts<Part...>) consteval {
      return (might_hold_refs<Part>() || ...);
    }(parts_of<T>());
  }
}

}  // namespace detail
}  // namespace tain

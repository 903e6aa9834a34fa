// The one declaration through which an engine's own container or leaf type joins every layer.
#pragma once

#include <cstddef>
#include <string_view>

namespace tain {

/// Specialise this before the type's first use. Give one of these sets of static members:
///
///     a string    std::string_view view(const T&);  void assign(T&, std::string_view);
///     a sequence  using Element;  size_t size(const T&);  void resize(T&, size_t);  Element& at(T&, size_t);
///     a set       using Key;  size(const T&);  for_each(T&, f), calling f(key);  bool insert(T&, Key&&);
///     a map       using Key, Mapped;  size(const T&);  for_each(T&, f), calling f(key, mapped);
///                 Mapped* find(T&, const Key&);  Mapped* insert(T&, Key&&), null if the key is there;
///     an optional using Held;  Held* get(T&);  void emplace(T&);
///     any other   using Form, a type that Tain knows;  Form to_form(const T&);
///                 T from_form(Form), or Result<T> to refuse a value
///
/// `assign` and `resize` may return a bool, false for too much. A sequence whose elements are adjacent says
/// `static constexpr bool contiguous = true`. An owning pointer is an optional that also has
/// `void adopt(T&, Held*)`, which takes an object made with `new`. `T` must be default-constructible and
/// movable.
template <class T>
struct Adapter {
  using NotSpecialised = void;
};

namespace detail {

template <class T>
concept Adapted = !requires { typename Adapter<T>::NotSpecialised; };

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

}  // namespace detail
}  // namespace tain

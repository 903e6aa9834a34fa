// The root class whose objects know their type, the factories that tell them, and checked casts without RTTI.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <tain/detail/describe/super.hpp>
#include <tain/value.hpp>

namespace tain {
namespace detail {

inline void set_managed_handle(Object& object, Handle handle) noexcept;

template <class From, class To>
using LikeConst = std::conditional_t<std::is_const_v<From>, const To, To>;

}  // namespace detail

/// A base for classes whose objects are cast, or reached through a base, without RTTI. Only a factory gives
/// an object its type: `make_unique`, `make_shared`, a registry, a heap, a clone or a load. Asking any other
/// object for it stops the program, and so does asking from within a constructor.
class Object {
 public:
  virtual ~Object() = default;

 protected:
  Object() noexcept = default;
  // A copy may be a slice, so the type never travels with the value.
  Object(const Object& /*other*/) noexcept {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  Object& operator=(const Object& /*other*/) noexcept { return *this; }

 private:
  [[noreturn]] TAIN_DETAIL_COLD static void stop_untyped() noexcept;

  friend const Type& tain_dynamic_type(const Object& object) noexcept {
    if (object.type_ == nullptr) [[unlikely]]
      stop_untyped();
    return *object.type_;
  }

  friend constexpr detail::Heading<Object, Flag{detail::flag::partial | detail::flag::transient}>
      tain_heading(detail::Tag<Object> /*unused*/) noexcept {
    return {};
  }
  template <class Sink>
  friend constexpr void tain_list(detail::Tag<Object> /*unused*/, Sink& /*unused*/) noexcept {}

  friend void detail::stamp_type(Object* object, const Type& type) noexcept;
  friend detail::Handle detail::managed_handle(const Object& object) noexcept;
  friend void detail::set_managed_handle(Object& object, detail::Handle handle) noexcept;

  const Type* type_ = nullptr;
  detail::Handle handle_ = 0;  // in a heap: what lets `this` become a Ref
};

/// Like `std::make_unique`, on storage that is zeroed before the constructor runs.
template <class T, class... Argument>
[[nodiscard]] std::unique_ptr<T> make_unique(Argument&&... arguments);

/// Like `std::make_shared`, on storage that is zeroed before the constructor runs.
template <class T, class... Argument>
[[nodiscard]] std::shared_ptr<T> make_shared(Argument&&... arguments);

/// `object` as a `To`, or null if it is null or not one. `From` is a tain::Object, or a class for which
/// `const tain::Type& tain_dynamic_type(const From&)` is found by argument-dependent look-up. `To` may also
/// be a described base beside the main line, such as an interface.
template <class To, class From>
  requires detail::Dynamic<std::remove_cv_t<From>>
[[nodiscard]] TAIN_DETAIL_INLINE detail::LikeConst<From, To>* cast(From* object) noexcept;

/// Whether the object is a `T` or derives from one.
template <class T, class From>
  requires detail::Dynamic<From>
[[nodiscard]] bool is_a(const From& object) noexcept {
  return cast<T>(std::addressof(object)) != nullptr;
}

/// The class that `T` derives from: the base that leads to its root, or else its first.
template <class T>
using Super = typename detail::SuperOf<T>::Base;

}  // namespace tain

#include <tain/detail/object/object.hpp>

#ifndef TAIN_COMPILED
#include <tain/detail/object/object.ipp>
#endif

// Ref, Weak and Root, the handles to managed objects: what a gameplay header needs of the heap.
#pragma once

#include <cstddef>
#include <type_traits>

#include <tain/fwd.hpp>
#include <tain/markers.hpp>
#include <tain/object.hpp>

#include <tain/detail/heap/slot.hpp>

namespace tain {

/// Keeps its object alive for as long as it is itself inside a live managed object. Anywhere else it keeps
/// nothing alive across `collect` or `step`. It is 8 bytes, is copied like a pointer, and reads null once the
/// object is gone. One that reads non-null may be stored, even in the middle of a cycle. It must not be used,
/// except to copy or compare it, after its heap has been destroyed. It compares and hashes by the object that
/// it was made for, even once that is gone, so it can be a key.
template <class T>
class Ref : public detail::Identity {
 public:
  constexpr Ref() noexcept = default;
  constexpr Ref(std::nullptr_t /*unused*/) noexcept {}  // NOLINT(google-explicit-constructor)
  template <class Derived>
    requires(!std::is_same_v<Derived, T> && std::is_convertible_v<Derived*, T*>)
  constexpr Ref(Ref<Derived> derived) noexcept : Identity(derived) {}  // NOLINT(google-explicit-constructor)
  /// From a pointer such as `this`. Null unless a heap made the object and its constructor has returned.
  explicit Ref(T* object) noexcept : Identity(object != nullptr ? detail::managed_handle(*object) : 0) {}
  constexpr Ref(detail::FromHandle /*unused*/, detail::Handle handle) noexcept : Identity(handle) {}

  /// The object, or null. The pointer must not be kept across `step` or `make_cluster`.
  [[nodiscard]] TAIN_DETAIL_INLINE T* get() const noexcept {
    return static_cast<T*>(detail::resolve(handle_));
  }

  /// These stop the program, with a message, if the handle reads null.
  TAIN_DETAIL_INLINE T& operator*() const noexcept {
    if (detail::is_plainly_alive(handle_)) [[likely]]
      return static_cast<T&>(*detail::slot_of(handle_).object);
    return static_cast<T&>(
        detail::resolve_or_stop(handle_, detail::NameOf<std::remove_cv_t<T>>::value.text.data()));
  }
  TAIN_DETAIL_INLINE T* operator->() const noexcept { return std::addressof(**this); }

  /// False for an empty Ref, and once the object is gone.
  explicit operator bool() const noexcept { return detail::is_alive(handle_); }
  /// True also once the object is gone, unlike a comparison with an empty Ref.
  friend bool operator==(Ref ref, std::same_as<std::nullptr_t> auto /*unused*/) noexcept { return !ref; }
};

/// Refers to an object without keeping it alive. It may be kept anywhere.
template <class T>
class Weak : public detail::Identity {
 public:
  constexpr Weak() noexcept = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Weak(std::nullptr_t /*unused*/) noexcept {}
  template <class Derived>
    requires std::is_convertible_v<Derived*, T*>
  constexpr Weak(Ref<Derived> ref) noexcept : Identity(ref) {}
  template <class Derived>
    requires(!std::is_same_v<Derived, T> && std::is_convertible_v<Derived*, T*>)
  constexpr Weak(Weak<Derived> derived) noexcept : Identity(derived) {}
  // NOLINTEND(google-explicit-constructor)

  /// The object, or a null Ref once it is gone.
  [[nodiscard]] Ref<T> lock() const noexcept {
    if (detail::is_plainly_alive(handle_)) [[likely]]
      return {detail::FromHandle{}, handle_};
    if (!detail::is_alive(handle_)) return {};
    detail::heap_of(handle_).keep(handle_);
    return {detail::FromHandle{}, handle_};
  }

  /// Whether the object is still there. Asking does not keep it.
  explicit operator bool() const noexcept { return detail::is_alive(handle_); }
  friend bool operator==(Weak weak, std::same_as<std::nullptr_t> auto /*unused*/) noexcept { return !weak; }
};

/// Keeps its object alive from outside the heap, until `destroy`. It reads null once its heap is gone.
template <class T>
class Root {
 public:
  Root() noexcept = default;
  /// `name` starts the paths that `Heap::why_alive` gives, and must outlive the root.
  explicit Root(Ref<T> ref, const char* name = "") noexcept {
    link_.name = name;
    *this = ref;
  }
  Root(const Root& other) noexcept : Root(other.ref(), other.link_.name) {}
  Root(Root&& other) noexcept : Root(other.ref(), other.link_.name) { other = nullptr; }
  ~Root() { *this = nullptr; }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): by value, so that a root that is moved lets go
  Root& operator=(Root other) noexcept {
    link_.name = other.link_.name;
    *this = other.ref();
    return *this;
  }
  /// Lets go of its object and keeps this one, under the same name.
  Root& operator=(Ref<T> ref) noexcept {
    if (link_.handle != 0) detail::heap_of(link_.handle).unlink(link_);
    link_.handle = detail::is_allocated(raw(ref)) ? raw(ref) : 0;
    if (link_.handle != 0) detail::heap_of(link_.handle).link(link_);
    return *this;
  }

  /// The same object as a Ref. The rest of a root is used like one.
  [[nodiscard]] Ref<T> ref() const noexcept { return {detail::FromHandle{}, link_.handle}; }
  // NOLINTBEGIN(google-explicit-constructor)
  template <class Base>
    requires std::is_convertible_v<T*, Base*>
  operator Ref<Base>() const noexcept {
    return ref();
  }
  template <class Base>
    requires std::is_convertible_v<T*, Base*>
  operator Weak<Base>() const noexcept {
    return ref();
  }
  // NOLINTEND(google-explicit-constructor)

  /// These work as Ref's do.
  [[nodiscard]] T* get() const noexcept { return ref().get(); }
  T& operator*() const noexcept { return *ref(); }
  T* operator->() const noexcept { return std::addressof(*ref()); }
  explicit operator bool() const noexcept { return static_cast<bool>(ref()); }

  /// A Root compares as its Ref.
  friend bool operator==(const Root& a, const Root& b) noexcept { return a.ref() == b.ref(); }
  friend bool operator==(const Root& root, detail::Identity other) noexcept { return root.ref() == other; }
  friend bool operator==(const Root& root, std::same_as<std::nullptr_t> auto /*unused*/) noexcept {
    return !root;
  }

 private:
  detail::RootLink link_;
};

/// The same object as a `To`, or a null handle if it is gone or not one.
template <class To, class From>
[[nodiscard]] Ref<To> cast(Ref<From> ref) noexcept {
  return Ref<To>(cast<To>(ref.get()));
}
template <class To, class From>
[[nodiscard]] Ref<To> cast(const Root<From>& root) noexcept {
  return cast<To>(root.ref());
}
template <class To, class From>
[[nodiscard]] Weak<To> cast(Weak<From> weak) noexcept {
  return cast<To>(weak.lock());
}

}  // namespace tain

#include <tain/detail/heap/ref.hpp>

// Values of any reflected type: View refers to one, and Value owns one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <tain/context.hpp>
#include <tain/type.hpp>

namespace tain {
namespace detail {

template <class T>
concept Erased =
    std::is_same_v<std::remove_cvref_t<T>, View> || std::is_same_v<std::remove_cvref_t<T>, Value> ||
    std::is_same_v<std::remove_cvref_t<T>, Type>;

/// The same view, widened to the dynamic type of an object that knows its type.
inline View whole_object(View view) noexcept;

void destroy_and_free(const Type& type, void* object) noexcept;
struct ValueAccess;

}  // namespace detail

/// A type and an address. It owns nothing, and it remembers whether the value may be changed.
class View {
 public:
  /// Refers to nothing.
  constexpr View() noexcept = default;
  /// `address` must hold exactly a `type`, and is not null.
  constexpr View(const Type& type, void* address) noexcept
      : type_(&type), address_(address), access_(Access::write) {}
  constexpr View(const Type& type, const void* address) noexcept
      : type_(&type), address_(const_cast<void*>(address)), access_(Access::read) {}

  /// A type without an object: enough to call a static function.
  constexpr explicit View(const Type& type) noexcept : type_(&type) {}

  /// An object that knows its type is seen whole, as that type, even through a reference to a base.
  template <class T>
    requires(!detail::Erased<T>)
  View(T&& object) noexcept  // NOLINT(google-explicit-constructor, bugprone-forwarding-reference-overload)
      : View(type_of<T>(), std::addressof(object)) {
    if constexpr (detail::Dynamic<std::remove_cvref_t<T>>) widen(tain_dynamic_type(object));
  }

  /// For a view of nothing, a type of `Kind::opaque`.
  [[nodiscard]] constexpr const Type& type() const noexcept { return *type_; }
  /// Null where there is no object. `get_if` gives an address to write through.
  [[nodiscard]] constexpr const void* address() const noexcept { return address_; }
  /// False for a const object, and where there is none.
  [[nodiscard]] constexpr bool is_writable() const noexcept { return access_ == Access::write; }
  /// Whether there is an object.
  constexpr explicit operator bool() const noexcept { return access_ != Access::none; }

  /// The value, if it is a `T` or derives from one; otherwise null. A read-only view needs a const `T`.
  template <class T>
  [[nodiscard]] T* get_if() const noexcept {
    const std::size_t offset = detail::offset_of_base(*type_, detail::key_for<std::remove_cv_t<T>>());
    if (offset == detail::not_a_base || access_ < (std::is_const_v<T> ? Access::read : Access::write))
      return nullptr;
    return static_cast<T*>(detail::advance(address_, offset));
  }

 private:
  friend View detail::whole_object(View view) noexcept;

  enum class Access : std::uint8_t { none, read, write };

  // An engine's hook may name a class above the static one, which then stays the better answer.
  void widen(const Type& dynamic) noexcept {
    const std::size_t offset = detail::offset_of_base(dynamic, raw(*type_).key);
    if (offset == detail::not_a_base) return;
    type_ = &dynamic;
    address_ = static_cast<std::byte*>(address_) - offset;
  }

  const Type* type_ = &detail::opaque_type;
  void* address_ = nullptr;
  Access access_ = Access::none;
};

/// The type of the whole object, which differs from `type_of<T>()` only where objects know their type.
template <class T>
[[nodiscard]] const Type& type_of(const T& object) noexcept {
  return View(object).type();
}

/// Owns one value on the free store. It moves but does not copy: see `tain::clone`.
class Value {
 public:
  /// Holds nothing.
  Value() noexcept = default;

  /// Copies or moves the value in. Text of any kind is held as a `std::string`.
  template <class T>
    requires(!detail::Erased<T>)
  explicit Value(T&& value);  // NOLINT(bugprone-forwarding-reference-overload)

  Value(Value&& other) noexcept
      : type_(other.type_),
        address_(std::exchange(other.address_, nullptr)),
        dispose_(other.dispose_),
        destroyer_(other.destroyer_) {}
  Value& operator=(Value other) noexcept {
    std::swap(type_, other.type_);
    std::swap(address_, other.address_);
    std::swap(dispose_, other.dispose_);
    std::swap(destroyer_, other.destroyer_);
    return *this;
  }

  ~Value() {
    if (address_ == nullptr) return;
    if (destroyer_ != nullptr) [[unlikely]]
      destroyer_(*this);
    else
      dispose_ != nullptr ? dispose_(address_) : detail::destroy_and_free(*type_, address_);
  }

  /// Of the whole object. For an empty value, a type of `Kind::opaque`.
  [[nodiscard]] const Type& type() const noexcept { return view().type(); }
  explicit operator bool() const noexcept { return address_ != nullptr; }

  /// It is good until the value is destroyed or replaced. That of a const Value is read-only.
  [[nodiscard]] View view() noexcept { return address_ != nullptr ? View(*type_, address_) : View(); }
  [[nodiscard]] View view() const noexcept {
    return address_ != nullptr ? View(*type_, static_cast<const void*>(address_)) : View();
  }
  operator View() noexcept { return view(); }        // NOLINT(google-explicit-constructor)
  operator View() const noexcept { return view(); }  // NOLINT(google-explicit-constructor)

  /// The value, if it is a `T` or derives from one; otherwise null.
  template <class T>
  [[nodiscard]] T* get_if() noexcept {
    return view().get_if<T>();
  }
  template <class T>
  [[nodiscard]] const T* get_if() const noexcept {
    return view().get_if<const T>();
  }

  /// Hands over an object that knows its type and derives from `T`. Otherwise null, and the value stays.
  template <class T>
    requires detail::Dynamic<T> && std::has_virtual_destructor_v<T>
  [[nodiscard]] std::unique_ptr<T> release() noexcept {
    T* const object = dispose_ != nullptr ? get_if<T>() : nullptr;
    if (object != nullptr) address_ = nullptr;
    return std::unique_ptr<T>(object);
  }

 private:
  friend detail::ValueAccess;

  const Type* type_ = nullptr;
  void* address_ = nullptr;
  void (*dispose_)(void*) = nullptr;     // set where the object came from `new`
  void (*destroyer_)(Value&) = nullptr;  // set where it may hold a cycle of shared pointers
};

/// A new value as its default constructor or its `as_factory` makes it: the class default.
[[nodiscard]] Result<Value> default_object(const Type& type);
[[nodiscard]] Result<Value> default_object(const Type& type, const Contexts& context);

}  // namespace tain

#include <tain/detail/value/view.hpp>

#ifndef TAIN_COMPILED
#include <tain/detail/value/construct.ipp>
#include <tain/detail/value/context_scope.ipp>
#include <tain/detail/value/view.ipp>
#endif

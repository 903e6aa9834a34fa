// Makes and destroys objects for the tables and the factories.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tain/detail/type/support.hpp>

namespace tain::detail {

// Defined with tain::Object.
inline void stamp_type(Object* object, const Type& type) noexcept;

/// Tells a new tain::Object its type. Any other value needs nothing.
template <class T>
TAIN_DETAIL_INLINE void give_type([[maybe_unused]] T* object) noexcept {
  if constexpr (std::is_convertible_v<T*, Object*>) detail::stamp_type(object, link_to<T>());
}

/// Zeroes the storage, then runs the constructor. Without the barriers the optimiser deletes the zeroing,
/// because it holds that an object's bytes mean nothing until its constructor writes them.
template <class T, class... Argument>
TAIN_DETAIL_INLINE T* construct_zeroed(void* storage, Argument&&... arguments) {
  std::memset(storage, 0, sizeof(T));
  memory_barrier(storage);
  T* const object = ::new (storage) T(std::forward<Argument>(arguments)...);
  memory_barrier(storage);
  detail::give_type(object);
  return object;
}

/// Storage from where `new T` would take it, which goes back unless it is released. The order in which the
/// operators are tried is the language's.
template <class T>
class Allocation {
  static constexpr bool overaligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  static constexpr std::align_val_t alignment{alignof(T)};

 public:
  Allocation() {
    if constexpr (overaligned && requires { T::operator new(sizeof(T), alignment); }) {
      address_ = T::operator new(sizeof(T), alignment);
    } else if constexpr (requires { T::operator new(sizeof(T)); }) {
      address_ = T::operator new(sizeof(T));
    } else if constexpr (overaligned) {
      address_ = ::operator new(sizeof(T), alignment);
    } else {
      address_ = ::operator new(sizeof(T));
    }
  }
  explicit Allocation(void* address) noexcept : address_(address) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  ~Allocation() {
    if (address_ == nullptr) return;
    constexpr bool has_plain = requires { T::operator delete(address_); };
    constexpr bool has_sized = requires { T::operator delete(address_, sizeof(T)); };
    constexpr bool by_alignment = overaligned || !(has_plain || has_sized);
    if constexpr (by_alignment && requires { T::operator delete(address_, alignment); }) {
      T::operator delete(address_, alignment);
    } else if constexpr (by_alignment && requires { T::operator delete(address_, sizeof(T), alignment); }) {
      T::operator delete(address_, sizeof(T), alignment);
    } else if constexpr (has_plain) {
      T::operator delete(address_);
    } else if constexpr (has_sized) {
      T::operator delete(address_, sizeof(T));
    } else if constexpr (overaligned) {
      ::operator delete(address_, alignment);
    } else {
      ::operator delete(address_);
    }
  }

  [[nodiscard]] void* address() const noexcept { return address_; }
  void release() noexcept { address_ = nullptr; }

 private:
  void* address_;
};

/// `new T(arguments...)` on zeroed storage. `delete` frees it.
template <class T, class... Argument>
T* new_zeroed(Argument&&... arguments) {
  Allocation<T> storage;
  T* const object = construct_zeroed<T>(storage.address(), std::forward<Argument>(arguments)...);
  storage.release();
  return object;
}

/// `delete` for an object of exactly this type, whose destructor need not be virtual.
template <class T>
void delete_exact(T* object) {
  const Allocation<T> storage(object);
  object->T::~T();
}

template <class T>
void construct_default(void* storage) {
  if constexpr (Dynamic<T>) {
    construct_zeroed<T>(storage);
  } else {
    ::new (storage) T();  // NOLINT(bugprone-invalid-enum-default-initialization)
  }
}

template <class T>
void destroy_object(void* object) {
  if constexpr (std::is_array_v<T>) {
    std::destroy_at(static_cast<T*>(object));
  } else {
    static_cast<T*>(object)->T::~T();
  }
}

/// The part of a table that every type has.
template <class T>
consteval TypeData basic_data(Kind kind, Shape shape) noexcept {
  TypeData data{.key = NameOf<T>::value.key,
                .kind = kind,
                .shape = shape,
                .traits = __is_trivially_copyable(T) ? trait::trivial : std::uint16_t{0},
                .size = sizeof(T),
                .alignment = alignof(T),
                .properties = {},
                .name = NameOf<T>::value.text,
                .id = NameOf<T>::value.id};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
  if constexpr (requires { T(); } || std::is_array_v<T>) data.construct = &construct_default<T>;
  if constexpr (!std::is_abstract_v<T> && std::is_destructible_v<T> && !std::is_trivially_destructible_v<T>) {
    data.destroy = &destroy_object<T>;
  }
  return data;
}

}  // namespace tain::detail

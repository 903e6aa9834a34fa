// Makes and destroys objects for the tables and the factories.
#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <tain/detail/type/inside.hpp>
#include <tain/detail/type/queries.hpp>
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

/// Storage from where `new T` would take it, which goes back unless `address` is cleared. The order in which
/// the operators are tried is the language's.
template <class T>
class Allocation {
  static constexpr bool overaligned = alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  static constexpr std::align_val_t alignment{alignof(T)};

 public:
  Allocation() {
    if constexpr (overaligned && requires { T::operator new(sizeof(T), alignment); }) {
      address = T::operator new(sizeof(T), alignment);
    } else if constexpr (requires { T::operator new(sizeof(T)); }) {
      address = T::operator new(sizeof(T));
    } else if constexpr (overaligned) {
      address = ::operator new(sizeof(T), alignment);
    } else {
      address = ::operator new(sizeof(T));
    }
  }
  explicit Allocation(void* object) noexcept : address(object) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  ~Allocation() {
    if (address == nullptr) return;
    constexpr bool has_plain = requires { T::operator delete(address); };
    constexpr bool has_sized = requires { T::operator delete(address, sizeof(T)); };
    constexpr bool by_alignment = overaligned || !(has_plain || has_sized);
    if constexpr (by_alignment && requires { T::operator delete(address, alignment); }) {
      T::operator delete(address, alignment);
    } else if constexpr (by_alignment && requires { T::operator delete(address, sizeof(T), alignment); }) {
      T::operator delete(address, sizeof(T), alignment);
    } else if constexpr (has_plain) {
      T::operator delete(address);
    } else if constexpr (has_sized) {
      T::operator delete(address, sizeof(T));
    } else if constexpr (overaligned) {
      ::operator delete(address, alignment);
    } else {
      ::operator delete(address);
    }
  }

  void* address;
};

/// `new T(arguments...)` on zeroed storage. `delete` frees it.
template <class T, class... Argument>
T* new_zeroed(Argument&&... arguments) {
  Allocation<T> storage;
  T* const object = construct_zeroed<T>(storage.address, std::forward<Argument>(arguments)...);
  storage.address = nullptr;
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
    ::new (storage) T();
  }
}

template <class T>
void* create_default() {
  Allocation<T> storage;
  construct_default<T>(storage.address);
  return std::exchange(storage.address, nullptr);
}

/// One function for all the numbers, enums and Refs of a size.
template <std::size_t Size>
void construct_zero(void* storage) {
  std::memset(storage, 0, Size);
}

template <class T>
void destroy_object(void* object) {
  if constexpr (std::is_array_v<T>) {
    std::destroy_at(static_cast<T*>(object));
  } else {
    static_cast<T*>(object)->T::~T();
  }
}

/// What a class does through the `Root` that starts at `Offset`. Classes share these functions, where each
/// would have its destructor compiled twice more.
template <class Root, std::size_t Offset>
struct ThroughRoot {
  static Root* root(const void* object) noexcept { return static_cast<Root*>(advance(object, Offset)); }

  static void destroy(void* object) { root(object)->~Root(); }
  static void dispose(void* object) { delete root(object); }
  static const Type& dynamic_type(const void* object) { return tain_dynamic_type(*root(object)); }
};

template <class T>
concept DerivedObject =
    __is_base_of(Object, T) && can_cast_down<Object, T> && std::is_convertible_v<T*, Object*>;

template <class T>
using ThroughObject = ThroughRoot<Object, base_offset<T, Object>()>;

/// The part of a table that every type has.
template <class T>
consteval TypeData basic_data(Kind kind, Shape shape) noexcept {
  TypeData data{.key = NameOf<T>::value.key,
                .kind = kind,
                .shape = shape,
                .traits = __is_trivially_copyable(T) ? trait::trivial : Traits{0},
                .size = sizeof(T),
                .alignment = alignof(T),
                .properties = {},
                .name = NameOf<T>::value.text,
                .id = NameOf<T>::value.id};
  if constexpr (std::is_arithmetic_v<T> || __is_enum(T) || is_ref<T>) {
    data.construct = &construct_zero<sizeof(T)>;
  } else if constexpr (PlainStdString<T>) {
    data.construct = &StdString::construct;
    data.destroy = &StdString::destroy;
  } else {
    if constexpr (requires { T(); } || std::is_array_v<T>) data.construct = &construct_default<T>;
    if constexpr (!__is_abstract(T) && std::is_destructible_v<T> && !std::is_trivially_destructible_v<T>) {
      if constexpr (DerivedObject<T>) {
        data.destroy = &ThroughObject<T>::destroy;
      } else {
        data.destroy = &destroy_object<T>;
      }
    }
  }
  return data;
}

}  // namespace tain::detail

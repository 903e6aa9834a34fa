// Storage for values whose type is known only at run time.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include <tain/value.hpp>

#include <tain/detail/value/construct.hpp>

namespace tain::detail {

inline void* allocate(const Type& type) {
  if (type.alignment() <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(type.size());
  return ::operator new(type.size(), std::align_val_t{type.alignment()});
}

inline void deallocate(const Type& type, void* storage) noexcept {
  if (type.alignment() <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator delete(storage);
  ::operator delete(storage, std::align_val_t{type.alignment()});
}

inline void destroy(const Type& type, void* object) noexcept {
  if (raw(type).destroy != nullptr) raw(type).destroy(object);
}

/// A temporary of any type, on the stack if it is small.
class Scratch {
 public:
  Scratch() noexcept = default;
  /// A default value of a type that can have no factory: any but a record or a variant.
  explicit Scratch(const Type& type) { make(type, raw(type).construct); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() {
    if (address_ == nullptr) return;
    if (alive_) destroy(*type_, address_);
    if (address_ != small_) deallocate(*type_, address_);
  }

  /// Once only. `construct(storage)` makes the value, and may return false for "I did not".
  template <class Construct>
  void* make(const Type& type, Construct construct) {
    type_ = &type;
    address_ = type.size() <= sizeof small_ && type.alignment() <= alignof(std::max_align_t) ? small_
                                                                                             : allocate(type);
    alive_ = succeeds([&] { return construct(address_); });
    return address_;
  }

  /// A default value of any part of a container.
  TAIN_DETAIL_INLINE Result<void> make_default(const Type& type) {
    if (!has_factory(type)) [[likely]]
      return make(type, raw(type).construct), Result<void>();
    Result<void> made;
    make(type, [&](void* storage) { return (made = construct_by_factory(type, storage)).has_value(); });
    return made;
  }

  /// A variant that holds a default value of this alternative.
  Result<void> make_alternative(const Type& type, std::size_t index) {
    Result<void> made;
    make(type,
         [&](void* storage) { return (made = construct_alternative(type, storage, index)).has_value(); });
    return made;
  }

  [[nodiscard]] void* address() const noexcept { return address_; }

 private:
  alignas(std::max_align_t) std::byte small_[64];
  const Type* type_ = nullptr;
  void* address_ = nullptr;
  bool alive_ = false;
};

struct ValueAccess {
  static Value adopt(const Type& type, void* address, void (*dispose)(void*)) noexcept {
    Value value;
    value.type_ = &type;
    value.address_ = address;
    value.dispose_ = dispose;
    return value;
  }

  static auto& destroyer(Value& value) noexcept { return value.destroyer_; }

  /// Whether `new` made the object, so that an owning pointer could take it over.
  static bool is_from_new(const Value& value) noexcept {
    return value.dispose_ != nullptr && value.destroyer_ == nullptr;
  }

  static void* abandon(Value& value) noexcept { return std::exchange(value.address_, nullptr); }

  /// `construct(storage)` makes the value, and may return false for "I did not".
  template <class Construct>
  static Value make(const Type& type, Construct construct) {
    struct Storage {
      const Type& type;
      void* address;
      ~Storage() {
        if (address != nullptr) deallocate(type, address);
      }
    } storage{type, allocate(type)};
    if (!succeeds([&] { return construct(storage.address); })) return {};
    return adopt(type, std::exchange(storage.address, nullptr), nullptr);
  }
};

Result<Value> make_by_factory(const Type& type);

/// `default_object`, for a caller that cannot afford the call.
TAIN_DETAIL_INLINE Result<Value> make_default(const Type& type) {
  const TypeData& data = raw(type);
  if (data.class_data->create != nullptr)
    return ValueAccess::adopt(type, data.class_data->create(), data.class_data->dispose);
  if (has_factory(type)) return make_by_factory(type);
  if (data.construct != nullptr) return ValueAccess::make(type, data.construct);
  return failure(ErrorCode::unsupported, {type.name(),
                                          " cannot be created: it is abstract or has no public default "
                                          "constructor; give it one, or an as_factory"});
}

}  // namespace tain::detail

// Holds new values until a whole load has succeeded, so that a failed one changes nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/parts.hpp>

namespace tain::detail {

class Staging {
 public:
  Staging() noexcept = default;  // NOLINT(cppcoreguidelines-pro-type-member-init): the buffer is storage
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  ~Staging() {
    for (const Pending* pending = owning_ ? first_ : nullptr; pending != nullptr; pending = pending->next) {
      destroy(*pending->type, pending->value);
    }
    while (blocks_ != nullptr) ::operator delete(std::exchange(blocks_, load_as<void*>(blocks_)));
  }

  /// Room for a bool, number or enum that will replace `target`. It is 8 bytes, whatever the type.
  TAIN_DETAIL_INLINE void* scalar(const Type& type, void* target) {
    return append(type, target, nullptr, reserve(8, 8));
  }

  /// A default value that will replace `target`, which is not a record and has no factory.
  void* value(const Type& type, void* target) {
    void* const storage = reserve(type.size(), type.alignment());
    raw(type).construct(storage);
    start_like(type, storage, target);
    owning_ = true;
    return append(type, target, nullptr, storage);
  }

  /// The same for a variant, with a default value of this alternative.
  Result<void*> alternative(const Type& type, void* target, std::size_t index) {
    void* const storage = reserve(type.size(), type.alignment());
    if (Result<void> made = construct_alternative(type, storage, index); !made) return failure(made);
    owning_ = true;
    return append(type, target, nullptr, storage);
  }

  /// The last `value` for this target, or null.
  [[nodiscard]] void* find(const Type& type, const void* target) const noexcept {
    void* found = nullptr;
    for (const Pending* pending = first_; pending != nullptr; pending = pending->next) {
      if (pending->target == target && pending->type == &type && pending->property == nullptr)
        found = pending->value;
    }
    return found;
  }

  /// A copy of a property that has no address, which will be written back to `object`.
  void* property(const PropertyData& property, void* object) {
    void* const storage = reserve(property.type->size(), property.type->alignment());
    read_property(property, object, storage);
    owning_ = true;
    return append(*property.type, object, &property, storage);
  }

  /// Calls `visit(target, value)` for each `value` that is more than a number or string.
  template <class Visit>
  void for_each_value(Visit visit) const {
    for (const Pending* pending = first_; pending != nullptr; pending = pending->next) {
      if (pending->property == nullptr && !is_leaf(*pending->type))
        visit(View(*pending->type, pending->target), pending->value);
    }
  }

  /// Moves every value into its place, in the order in which they were staged. Nothing here can fail.
  void commit() const {
    for (const Pending* pending = first_; pending != nullptr; pending = pending->next) {
      if (pending->property != nullptr) {
        write_property(*pending->property, pending->target, pending->value);
      } else if (is_scalar(*pending->type) && pending->type->size() == 4) {
        std::memcpy(pending->target, pending->value, 4);
      } else {
        move_into(*pending->type, pending->target, pending->value);
      }
    }
  }

 private:
  struct Pending {
    const Pending* next;
    const Type* type;
    void* target;
    const PropertyData* property;
    void* value;
  };

  TAIN_DETAIL_INLINE void* append(const Type& type, void* target, const PropertyData* property, void* value) {
    auto* const pending =
        ::new (reserve(sizeof(Pending), alignof(Pending))) Pending{nullptr, &type, target, property, value};
    *last_ = pending;
    last_ = &pending->next;
    return value;
  }

  TAIN_DETAIL_INLINE void* reserve(std::size_t size, std::size_t alignment) {
    if (size + alignment > static_cast<std::size_t>(end_ - free_)) [[unlikely]]
      grow(size + alignment);
    std::byte* const start = free_ + ((0 - reinterpret_cast<std::uintptr_t>(free_)) & (alignment - 1));
    free_ = start + size;
    return start;
  }

  // Each block starts with the address of the one before it.
  TAIN_DETAIL_NOINLINE void grow(std::size_t least) {
    const std::size_t size = sizeof(void*) + least + 8192;
    auto* const block = static_cast<std::byte*>(::operator new(size));
    blocks_ = ::new (block) void*(blocks_);
    free_ = block + sizeof(void*);
    end_ = block + size;
  }

  alignas(std::max_align_t) std::byte buffer_[2048];
  std::byte* free_ = buffer_;
  std::byte* end_ = buffer_ + sizeof buffer_;
  void* blocks_ = nullptr;
  const Pending* first_ = nullptr;
  const Pending** last_ = &first_;
  bool owning_ = false;
};

}  // namespace tain::detail

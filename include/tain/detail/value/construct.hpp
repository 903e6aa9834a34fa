// The one way in which the library makes a default value: by its constructor, or by its class's factory.
#pragma once

#include <cstddef>

#include <tain/detail/type/factory.hpp>
#include <tain/type.hpp>

namespace tain::detail {

/// Whether making one can fail, and may show in the engine.
constexpr bool has_factory(const Type& type) noexcept { return has_trait(type, trait::factory); }

Result<void> construct_by_factory(const Type& type, void* storage);

/// For a type that `is_default_constructible`. After a failure the storage holds nothing.
TAIN_DETAIL_INLINE Result<void> construct(const Type& type, void* storage) {
  if (has_factory(type)) [[unlikely]]
    return construct_by_factory(type, storage);
  raw(type).construct(storage);
  return {};
}

/// Constructs a variant that holds a default value of this alternative. No other's factory runs.
Result<void> construct_alternative(const Type& type, void* storage, std::size_t index);

Result<void> check_immovable(const Type& type);

/// An object that cannot be moved is made anew where it is to go. This checks that its factory has its
/// contexts, so that moving a value of the type cannot fail.
inline Result<void> check_movable(const Type& type) {
  return has_trait(type, trait::immovable) ? check_immovable(type) : Result<void>();
}

/// Makes the new parts of a container, for a type that `has_factory`. Only `prepare` can fail, so a container
/// is not touched before that has succeeded.
class PartMaker {
 public:
  PartMaker() noexcept = default;
  PartMaker(const PartMaker&) = delete;
  PartMaker& operator=(const PartMaker&) = delete;
  ~PartMaker() {
    if (ahead_ != nullptr) release();
  }

  /// Once only, for at most `count` parts. It does nothing for a type with no factory.
  Result<void> prepare(const Type& type, std::size_t count) {
    return has_factory(type) && count != 0 ? prepare_factory(type, count) : Result<void>();
  }

  /// The user's code runs when it is taken from, so that needs a ContextPause.
  [[nodiscard]] Supply& supply() noexcept { return supply_; }

  /// As `TableOps::insert`.
  void* insert(const TableOps& table, void* address, void* key);

  /// For a class that has a default constructor too, which its container has used: puts the factory's object
  /// in that one's place.
  void replace(void* part);

 private:
  Result<void> prepare_factory(const Type& type, std::size_t count);
  void release() noexcept;

  const Type* record_ = nullptr;
  void* contexts_[Factory::most_contexts]{};
  Supply supply_;
  std::byte* ahead_ = nullptr;
  std::size_t ahead_count_ = 0;
};

}  // namespace tain::detail

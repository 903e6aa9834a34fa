// Defines what construct.hpp declares.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include <tain/detail/value/construct.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail {

inline Result<void> find_contexts(const Type& record, void** contexts) {
  for (const ContextNeed& need : raw(record).class_data->factory->needs) {
    if ((*contexts++ = ContextScope::find(need)) == nullptr) return missing_context(record, need);
  }
  return {};
}

/// Without RTTI, `check_exact` would otherwise make an object only to see its virtual functions.
inline void remember_vtable(const Type& record, const void* object) noexcept {
  if (raw(record).ops == nullptr || ops<RecordOps>(record).vtable == nullptr) return;
  const void* vtable = nullptr;
  std::memcpy(static_cast<void*>(&vtable), object, sizeof vtable);
  std::atomic_ref(*ops<RecordOps>(record).vtable).store(vtable, std::memory_order_relaxed);
}

inline Result<void> run_factory(const Type& record, void* storage, void* const* contexts) {
  const Factory& factory = *raw(record).class_data->factory;
  const ContextPause pause;
  if (factory.attempt == nullptr) {
    Supply supply{&factory, contexts};
    factory.place(storage, supply);
  } else if (Result<void> made = factory.attempt(storage, contexts); !made) {
    return failure(made.error().code(),
                   {"the factory of ", record.name(), " refused: ", made.error().message()});
  }
  remember_vtable(record, storage);
  return {};
}

TAIN_DETAIL_ONCE Result<void> construct_by_factory(const Type& type, void* storage) {
  if (shape(type) == Shape::variant) return construct_alternative(type, storage, 0);
  void* contexts[Factory::most_contexts]{};
  const Result<void> found = find_contexts(type, contexts);
  return found ? run_factory(type, storage, contexts) : found;
}

TAIN_DETAIL_ONCE Result<void> construct_alternative(const Type& type, void* storage, std::size_t index) {
  const auto& variant = ops<VariantOps>(type);
  const Type& alternative = variant.alternatives[index]();
  PartMaker maker;
  if (Result<void> prepared = maker.prepare(alternative, 1); !prepared) return prepared;
  if (variant.supply != nullptr) {
    const ContextPause pause;
    variant.supply(storage, index, maker.supply(), true);
  } else {
    raw(type).construct(storage);
    if (index != 0) variant.emplace(storage, index);
  }
  maker.replace(variant.get(storage));
  return {};
}

TAIN_DETAIL_ONCE Result<void> check_immovable(const Type& type) {
  Result<void> checked;
  const auto check_part = [&](const Type& part) {
    void* contexts[Factory::most_contexts]{};
    if (checked && shape(part) == Shape::record && has_factory(part)) checked = find_contexts(part, contexts);
    if (checked) checked = check_movable(part);
  };
  if (shape(type) == Shape::holder) check_part(ops<HolderOps>(type).held());
  if (shape(type) == Shape::variant) {
    for (const TypeLink alternative : ops<VariantOps>(type).alternatives) check_part(alternative());
  }
  for (const Property& property : type.properties()) {
    if (checked && raw(property).accessor == nullptr) checked = check_movable(property.type());
  }
  return checked;
}

TAIN_DETAIL_ONCE Result<void> PartMaker::prepare_factory(const Type& type, std::size_t count) {
  record_ = &type;
  while (shape(*record_) == Shape::variant) record_ = &ops<VariantOps>(*record_).alternatives[0]();
  if (Result<void> found = find_contexts(*record_, contexts_); !found) return found;
  supply_ = {raw(*record_).class_data->factory, contexts_};
  if (supply_.factory->attempt == nullptr) return {};
  const std::size_t size = record_->size();
  if (count > PTRDIFF_MAX / size) return failure(ErrorCode::limit, {count, " objects are too many to make"});
  supply_.ready = ahead_ =
      static_cast<std::byte*>(::operator new(count * size, std::align_val_t{record_->alignment()}));
  for (; ahead_count_ < count; ++ahead_count_) {
    if (Result<void> made = run_factory(*record_, ahead_ + ahead_count_ * size, contexts_); !made)
      return made;
  }
  return {};
}

TAIN_DETAIL_ONCE void PartMaker::release() noexcept {
  const auto destroy_one = raw(*record_).destroy;
  while (destroy_one != nullptr && ahead_count_ != 0) destroy_one(ahead_ + --ahead_count_ * record_->size());
  ::operator delete(ahead_, std::align_val_t{record_->alignment()});
}

TAIN_DETAIL_ONCE void* PartMaker::insert(const TableOps& table, void* address, void* key) {
  if (table.supply != nullptr) {
    const ContextPause pause;
    return table.supply(address, key, supply_);
  }
  void* const value = table.insert(address, key);
  if (value != nullptr) replace(value);
  return value;
}

TAIN_DETAIL_ONCE void PartMaker::replace(void* part) {
  if (record_ == nullptr || raw(*record_).construct == nullptr) return;
  // The container will destroy the part, even if the factory throws.
  struct Gap {
    const TypeData& type;
    void* address;
    ~Gap() {
      if (address != nullptr) type.construct(address);
    }
  } gap{raw(*record_), part};
  if (gap.type.destroy != nullptr) gap.type.destroy(part);
  const ContextPause pause;
  supply_.factory->place(part, supply_);
  gap.address = nullptr;
}

}  // namespace tain::detail

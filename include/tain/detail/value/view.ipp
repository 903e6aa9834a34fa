// Defines what value.hpp declares.
#pragma once

#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/scratch.hpp>

namespace tain {

TAIN_DETAIL_ONCE void detail::destroy_and_free(const Type& type, void* object) noexcept {
  destroy(type, object);
  deallocate(type, object);
}

TAIN_DETAIL_ONCE Result<Value> detail::make_by_factory(const Type& type) {
  Result<void> done;
  const auto build = [&](void* storage) { return (done = construct_by_factory(type, storage)).has_value(); };
  if (!has_trait(type, trait::dynamic)) {
    Value made = ValueAccess::make(type, build);
    return done ? Result<Value>(std::move(made)) : failure(done);
  }
  // A pointer may adopt it, and then deletes it.
  const ClassData& data = *raw(type).class_data;
  std::unique_ptr<void, void (*)(void*)> storage(data.factory->allocate(), data.factory->deallocate);
  if (!build(storage.get())) return failure(done);
  return ValueAccess::adopt(type, storage.release(), data.dispose);
}
TAIN_DETAIL_ONCE View detail::no_view(const void* /*unused*/) noexcept { return {}; }

TAIN_DETAIL_ONCE Result<Value> default_object(const Type& type) { return detail::make_default(type); }

TAIN_DETAIL_ONCE Result<Value> default_object(const Type& type, const Contexts& context) {
  const detail::ContextScope scope(context);
  return default_object(type);
}

}  // namespace tain

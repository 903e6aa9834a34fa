// Defines what value.hpp declares.
#pragma once

#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/scratch.hpp>

namespace tain {

TAIN_DETAIL_ONCE void detail::destroy_and_free(const Type& type, void* object) noexcept {
  destroy(type, object);
  deallocate(type, object);
}

TAIN_DETAIL_ONCE Result<Value> default_object(const Type& type) { return detail::make_default(type); }

TAIN_DETAIL_ONCE Result<Value> default_object(const Type& type, const Contexts& context) {
  const detail::ContextScope scope(context);
  return default_object(type);
}

}  // namespace tain

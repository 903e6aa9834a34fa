// Defines what value.hpp declares.
#pragma once

#include <tain/detail/value/scratch.hpp>

namespace tain {

TAIN_DETAIL_ONCE void detail::destroy_and_free(const Type& type, void* object) noexcept {
  destroy(type, object);
  deallocate(type, object);
}

TAIN_DETAIL_ONCE Result<Value> default_object(const Type& type) {
  const detail::TypeData& data = raw(type);
  if (data.class_data->create != nullptr)
    return detail::ValueAccess::adopt(type, data.class_data->create(), data.class_data->dispose);
  if (data.construct != nullptr) return detail::ValueAccess::make(type, data.construct);
  return detail::failure(
      ErrorCode::unsupported,
      {type.name(), " cannot be created: it is abstract or has no public default constructor"});
}

}  // namespace tain

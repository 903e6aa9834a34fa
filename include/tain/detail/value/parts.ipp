// Defines what parts.hpp declares.
#pragma once

#include <tain/detail/value/parts.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> assign_string(const Type& type, void* address, std::string_view text) {
  const auto& string = ops<StringOps>(type);
  if (string.assign(address, text)) return {};
  if (string.capacity == 0 || text.size() > string.capacity) {
    return failure(ErrorCode::out_of_range,
                   {"a text of ", text.size(), " bytes is too long for ", type.name()});
  }
  return failure(ErrorCode::out_of_range, {type.name(), " cannot hold a null character"});
}

TAIN_DETAIL_ONCE Result<void> renew_sequence(const Type& type, void* address, std::size_t size) {
  const auto& sequence = ops<SequenceOps>(type);
  if (sequence.size(address) != 0) clear(type, address);
  if (sequence.resize(address, size)) return {};
  return failure(ErrorCode::out_of_range, {size, " elements are too many for ", type.name()});
}

TAIN_DETAIL_ONCE std::vector<Entry> entries_in(const Type& type, const void* address) {
  const auto& table = ops<TableOps>(type);
  std::vector<Entry> entries(table.size(address));
  table.list(const_cast<void*>(address), entries.data());
  return entries;
}

TAIN_DETAIL_ONCE Result<void*> renew_held(const Type& type, void* address, const Type& actual) {
  const auto& holder = ops<HolderOps>(type);
  if (holder.strong != nullptr) {
    return failure(ErrorCode::unsupported,
                   {"a ", type.name(), " cannot own a new object; set it to a shared_ptr, or to null"});
  }
  if (holder.adopt == nullptr) {
    holder.emplace(address);
    return holder.get(address);
  }
  Result<Value> made = default_object(actual);
  if (!made) return failure(made);
  void* const object = ValueAccess::abandon(*made);
  void* const base = advance(object, offset_of_base(actual, raw(holder.held()).key));
  const auto own =
      shape(actual) == Shape::record && raw(actual).ops != nullptr ? ops<RecordOps>(actual).own : nullptr;
  own != nullptr&& holder.share != nullptr ? holder.share(address, own(object), base)
                                           : holder.adopt(address, base);
  return object;
}

TAIN_DETAIL_ONCE std::string alternative_name(const VariantOps& variant, std::size_t index) {
  const Type& type = variant.alternatives[index]();
  std::size_t count = 1;
  for (std::size_t i = 0; i < index; ++i) count += variant.alternatives[i]() == type ? 1U : 0U;
  return count == 1 ? std::string(type.name()) : join({type.name(), ":", count});
}

}  // namespace tain::detail

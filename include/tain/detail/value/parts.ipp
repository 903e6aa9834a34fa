// Defines what parts.hpp declares.
#pragma once

#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/parts.hpp>
#include <tain/detail/value/settle.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE std::uint64_t key_with_names(const Type& type) noexcept {
  std::uint64_t key = raw(type).key;
  if (!has_trait(type, trait::retyped)) return key;
  const Type& form = stored_form(type);
  for (const Type* part : {form.key_type(), form.element_type()}) {
    if (part != nullptr) key = next_parameter_key(key, key_with_names(*part));
  }
  return next_parameter_key(key, form.id());
}

TAIN_DETAIL_ONCE Result<void> assign_string(const Type& type, void* address, std::string_view text) {
  const auto& string = ops<StringOps>(type);
  if (string.assign(address, text)) return {};
  if (string.capacity == 0 || text.size() > string.capacity) {
    return failure(ErrorCode::out_of_range,
                   {"a text of ", text.size(), " bytes is too long for ", type.name()});
  }
  return failure(ErrorCode::out_of_range, {type.name(), " cannot hold a null character"});
}

inline std::unexpected<Error> too_many_elements(const Type& type, std::size_t size) {
  return failure(ErrorCode::out_of_range, {size, " elements are too many for ", type.name()});
}

TAIN_DETAIL_NOINLINE inline Result<void> renew_sequence_by_factory(const Type& type, void* address,
                                                                   std::size_t size) {
  const auto& sequence = ops<SequenceOps>(type);
  const std::size_t count = sequence.fixed ? sequence.size(address) : size;
  PartMaker maker;
  if (Result<void> prepared = maker.prepare(sequence.element(), count); !prepared) return prepared;
  if (sequence.size(address) != 0) clear(type, address);
  if (sequence.supply != nullptr) {
    const ContextPause pause;
    return sequence.supply(address, size, maker.supply()) ? Result<void>() : too_many_elements(type, size);
  }
  if (!sequence.resize(address, size)) return too_many_elements(type, size);
  const Elements elements(type, address);
  for (std::size_t i = 0; i < elements.size() && i < count; ++i) maker.replace(elements[i]);
  return {};
}

TAIN_DETAIL_ONCE Result<void> renew_sequence(const Type& type, void* address, std::size_t size) {
  const auto& sequence = ops<SequenceOps>(type);
  if (has_factory(sequence.element())) [[unlikely]]
    return renew_sequence_by_factory(type, address, size);
  if (sequence.size(address) != 0) clear(type, address);
  if (sequence.resize(address, size)) return {};
  return too_many_elements(type, size);
}

TAIN_DETAIL_ONCE Result<void*> insert_by_factory(const TableOps& table, void* address, void* key) {
  if (!table.repeats && table.find(address, key) != nullptr) return nullptr;
  PartMaker maker;
  if (Result<void> prepared = maker.prepare(table.mapped(), 1); !prepared) return failure(prepared);
  return maker.insert(table, address, key);
}

TAIN_DETAIL_ONCE Result<void*> renew_unusual_alternative(const VariantOps& variant, void* address,
                                                         std::size_t index) {
  PartMaker maker;
  if (Result<void> prepared = maker.prepare(variant.alternatives[index](), 1); !prepared)
    return failure(prepared);
  const ContextPause pause;
  variant.supply != nullptr ? variant.supply(address, index, maker.supply(), false)
                            : void(variant.emplace(address, index));
  maker.replace(variant.get(address));
  return variant.get(address);
}

TAIN_DETAIL_NOINLINE inline Result<void*> renew_held_by_factory(const HolderOps& holder, void* address) {
  PartMaker maker;
  if (Result<void> prepared = maker.prepare(holder.held(), 1); !prepared) return failure(prepared);
  const ContextPause pause;
  if (holder.supply != nullptr) {
    holder.supply(address, maker.supply());
  } else {
    holder.emplace(address);
    if (void* const held = holder.get(address)) maker.replace(held);
  }
  return holder.get(address);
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
    if (has_factory(actual)) [[unlikely]]
      return renew_held_by_factory(holder, address);
    holder.emplace(address);
    return holder.get(address);
  }
  Result<Value> made = default_object(actual);
  if (!made) return failure(made);
  void* const object = ValueAccess::abandon(*made);
  void* const base = advance(object, offset_of_base(actual, raw(holder.held()).key));
  const auto own =
      shape(actual) == Shape::record && raw(actual).ops != nullptr ? ops<RecordOps>(actual).own : nullptr;
  const bool shares_itself = own != nullptr && holder.share != nullptr && !holder.is_intrusive;
  shares_itself ? holder.share(address, own(object), base) : holder.adopt(address, base);
  return object;
}

TAIN_DETAIL_ONCE void move_immovable(const Type& type, void* to, void* from) {
  const bool is_variant = shape(type) == Shape::variant;
  if ((is_variant ? ops<VariantOps>(type).try_move : ops<HolderOps>(type).try_move)(to, from)) return;
  const View source = is_variant ? active_in(type, from) : held_in(type, from);
  if (!source) return;
  // An object that is there already stays.
  Result<void*> target = address_in(is_variant ? active_in(type, to) : held_in(type, to));
  if (!is_variant) {
    if (*target == nullptr) target = renew_held(type, to, source.type());
  } else if (const std::size_t index = ops<VariantOps>(type).index(from);
             index != ops<VariantOps>(type).index(to)) {
    target = renew_alternative(type, to, index);
  }
  if (!target) stop({target.error().message()});
  relocate(source.type(), *target, address_in(source));
}

TAIN_DETAIL_ONCE std::string alternative_name(const VariantOps& variant, std::size_t index) {
  const Type& type = variant.alternatives[index]();
  std::size_t count = 1;
  for (std::size_t i = 0; i < index; ++i) count += variant.alternatives[i]() == type ? 1U : 0U;
  return count == 1 ? std::string(type.name()) : join({type.name(), ":", count});
}

}  // namespace tain::detail

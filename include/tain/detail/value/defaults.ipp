// Defines what defaults.hpp declares.
#pragma once

#include <algorithm>
#include <cstring>
#include <tuple>

#include <tain/detail/value/defaults.hpp>
#include <tain/detail/value/settle.hpp>

namespace tain::detail {

/// Only an adapter or a getter can make a type hold itself with no container between.
inline constexpr std::size_t deepest_inline = 64;

TAIN_DETAIL_ONCE Result<Value> class_default(const Type& type) {
  if (raw(type).construct == nullptr || raw(type).class_data->create != nullptr || has_factory(type))
    return default_object(type);
  return ValueAccess::make(type, [&](void* storage) {
    std::memset(storage, 0, type.size());
    raw(type).construct(storage);
  });
}

TAIN_DETAIL_ONCE Result<void> Origin::make_default() const {
  if (outer_ != nullptr) return outer_->make_default();
  if (made_) return {};
  Result<Value> made = class_default(*type_);
  if (!made) return failure(made);
  made_ = std::move(*made);
  return {};
}

TAIN_DETAIL_ONCE void* Origin::default_of(const void* member) const {
  const auto offset =
      static_cast<std::size_t>(static_cast<const char*>(member) - static_cast<const char*>(address_));
  if (outer_ != nullptr && shape(*type_) == Shape::sequence)
    return advance(ops<SequenceOps>(*type_).at(outer_->default_of(owner_), index_), offset);
  if (made_) return advance(address_in(made_), offset);
  if (shape(*type_) == Shape::form) {
    // A load starts a form that can fail from its own default, and asks for no origin of it.
    made_ = ValueAccess::make(ops<FormOps>(*type_).form(), [&](void* storage) {
      std::ignore = make_form(*type_, outer_->default_of(owner_), storage);
    });
  } else {
    const PropertyData& property = raw(type_->properties()[index_]);
    made_ = ValueAccess::make(
        *property.type, [&](void* storage) { read_property(property, outer_->default_of(owner_), storage); });
  }
  return advance(address_in(made_), offset);
}

TAIN_DETAIL_ONCE Result<void> check_can_lack(const Type& type, const Trail& trail, std::size_t depth) {
  if (is_leaf(type) || ++depth > deepest_inline) return {};
  if (shape(type) == Shape::form) return check_can_lack(ops<FormOps>(type).form(), trail, depth);
  if (is_fixed_array(type)) return check_can_lack(ops<SequenceOps>(type).element(), trail.index(0), depth);
  if (shape(type) != Shape::record) return {};
  for (const Property& property : type.properties()) {
    if (!property.has(saved)) continue;
    if (auto checked = check_can_lack(property, trail.field(property.name()), depth); !checked)
      return checked;
  }
  return {};
}

TAIN_DETAIL_ONCE Result<void> check_can_lack(const Property& property, const Trail& trail,
                                             std::size_t depth) {
  if (!property.has(mandatory)) return check_can_lack(property.type(), trail, depth);
  return trail.blame(ErrorCode::not_found, {"it is mandatory, and the input has no value for it; add one"});
}

TAIN_DETAIL_ONCE bool has_part_that_can_be_absent(const Type& type, std::size_t depth) noexcept {
  if (++depth > deepest_inline) return false;
  if (shape(type) == Shape::form) return can_be_absent(ops<FormOps>(type).form(), depth);
  if (shape(type) == Shape::variant) {
    if (type.has(Flag{flag::retired})) return true;
    for (const TypeLink alternative : ops<VariantOps>(type).alternatives) {
      if (can_be_absent(alternative(), depth)) return true;
    }
  }
  return has_trait(type, trait::positional) &&
         std::ranges::any_of(type.properties(),
                             [&](const Property& part) { return can_be_absent(part.type(), depth); });
}

}  // namespace tain::detail

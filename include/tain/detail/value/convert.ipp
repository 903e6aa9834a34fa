// Defines what convert.hpp declares.
#pragma once

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/convert.hpp>
#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE std::size_t find_alternative(const Type& variant, const Type& wanted) noexcept {
  for (std::size_t i = 0; variant.alternative(i) != nullptr; ++i) {
    if (same_type(*variant.alternative(i), wanted)) return i;
  }
  return SIZE_MAX;
}

inline bool has_names_of(const Type& integer, const Type& declared) noexcept {
  return is_named_integer(integer) && same_type(ops<EnumOps>(integer).declared(), declared);
}

/// Between an enum and an integer that has its names.
inline Result<void> convert_named(View from, const Type& to, void* address) {
  const Number value = load_number(raw(from.type()).scalar, from.address());
  const IntegerRange range(raw(to).scalar);
  if (!range.holds(value.bits, value.form == Number::Form::negative, to.has(bitmask)) ||
      (value.bits & ~ops<EnumOps>(to).value_bits) != 0)
    return failure(ErrorCode::out_of_range, {number_text(value), " is out of the range of ", to.name()});
  std::memcpy(address, &value.bits, to.size());
  return {};
}

TAIN_DETAIL_ONCE Conversion find_conversion(const Type& from, const Type& to) noexcept {
  if (from.derives_from(to)) return Conversion::upcast;
  const Shape source = shape(from);
  const Shape target = shape(to);
  const auto if_possible = [](const Type& a, const Type& b, Conversion way) {
    return find_conversion(a, b) != Conversion::none ? way : Conversion::none;
  };
  if (target == Shape::variant && find_alternative(to, from) != SIZE_MAX) return Conversion::alternative;
  if (target == Shape::holder) {
    return if_possible(source == Shape::holder ? ops<HolderOps>(from).held() : from,
                       ops<HolderOps>(to).held(), Conversion::wrap);
  }
  if (source == Shape::holder) return if_possible(ops<HolderOps>(from).held(), to, Conversion::unwrap);
  if (source == Shape::variant)
    return find_alternative(from, to) != SIZE_MAX ? Conversion::pick : Conversion::none;
  if (is_referring(from) && referring_ops_of(from).const_key == raw(to).key) return Conversion::add_const;
  // Two forms never convert: seconds and milliseconds have the same one.
  if (source == Shape::form && target == Shape::form) return Conversion::none;
  if (source == Shape::form) return if_possible(ops<FormOps>(from).form(), to, Conversion::to_form);
  if (target == Shape::form) return if_possible(from, ops<FormOps>(to).form(), Conversion::from_form);
  if (source == Shape::reference && target == Shape::reference) {
    return ops<ReferenceOps>(from).target != 0 && ops<ReferenceOps>(to).target != 0 ? Conversion::handle
                                                                                    : Conversion::none;
  }
  const bool from_number = is_number(from) || is_named_integer(from);
  const bool to_number = is_number(to) || is_named_integer(to);
  // Not one id to another, which is the mistake that such types are there to catch.
  if ((from_number && (to_number || takes_any_number(to))) || (to_number && is_strong_id(from)))
    return Conversion::number;
  if (has_names_of(from, to) || has_names_of(to, from)) return Conversion::number;
  return from.kind() == Kind::string && to.kind() == Kind::string ? Conversion::string : Conversion::none;
}

TAIN_DETAIL_ONCE std::unexpected<Error> wrong_type(const Type& given, const Type& wanted) {
  return failure(ErrorCode::wrong_type,
                 {"a value of type ", given.name(), " cannot be used as ", wanted.name()});
}

TAIN_DETAIL_ONCE std::unexpected<Error> would_clone(const Type& given, const Type& wanted) {
  return failure(ErrorCode::wrong_type,
                 {"the object in a ", given.name(), " would be cloned; make it a ", wanted.name(), " first"});
}

TAIN_DETAIL_ONCE Result<void> convert(View from, const Type& to, void* address) {
  const Type& source = from.type();
  switch (find_conversion(source, to)) {
    case Conversion::upcast:
      return copy(to, address, advance(from.address(), offset_of_base(source, raw(to).key)));
    case Conversion::number: {
      if (has_names_of(source, to) || has_names_of(to, source)) return convert_named(from, to, address);
      const Fit fit = store_number(raw(to).scalar, load_number(raw(source).scalar, from.address()), address);
      if (fit == Fit::fits) return {};
      return misfit(fit, raw(to).scalar, scalar_text(raw(source).scalar, from.address()));
    }
    case Conversion::string:
      return assign_string(to, address, string_in(source, from.address()));
    case Conversion::handle: {
      const auto& handle = ops<ReferenceOps>(to);
      const View object = ops<ReferenceOps>(source).get(from.address());
      if (object && offset_of_base(object.type(), handle.target) == not_a_base)
        return wrong_type(object.type(), to);
      if (object && !object.is_writable() && !handle.is_const) return wrong_type(source, to);
      handle.copy(address, from.address());
      return {};
    }
    case Conversion::add_const:
      std::memcpy(address, from.address(), to.size());
      return {};
    case Conversion::to_form: {
      const FormOf form(source, from.address());
      return form.status() ? convert({form.type(), form.address()}, to, address) : form.status();
    }
    case Conversion::from_form: {
      const FormOf form(to, address, FormOf::Start::blank);
      const Result<void> done = convert(from, form.type(), form.address());
      return done ? form.store(address) : done;
    }
    case Conversion::unwrap: {
      const View held = held_in(source, from.address());
      return held ? convert(held, to, address)
                  : failure(ErrorCode::not_found, {"the ", source.name(), " is empty"});
    }
    case Conversion::wrap: {
      const auto& holder = ops<HolderOps>(to);
      const View held = shape(source) == Shape::holder ? held_in(source, from.address()) : from;
      if (held && is_weak_pointer(to) && is_shared_pointer(source)) {
        const bool fits = (holder.is_const || !leads_to_const(source)) &&
                          point_to(to, address, object_in(source, from.address()));
        return fits ? Result<void>() : wrong_type(source, to);
      }
      if (!held || (holder.adopt != nullptr && held.type().derives_from(holder.held())))
        return copy_held(to, address, held, {});
      Result<void*> target = renew_held(to, address, holder.held());
      return target ? convert(held, holder.held(), *target) : failure(target);
    }
    case Conversion::pick: {
      const View active = active_in(source, from.address());
      return same_type(active.type(), to) ? copy(to, address, active.address())
                                          : wrong_type(active.type(), to);
    }
    case Conversion::alternative: {
      Result<void*> target = renew_alternative(to, address, find_alternative(to, source));
      return target ? copy(source, *target, from.address()) : failure(target);
    }
    default:
      return wrong_type(source, to);
  }
}

}  // namespace tain::detail

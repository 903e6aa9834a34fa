// Turns a Lua value that is no table into a bool, number, enum, string or reference.
#pragma once

#include <string>

#include <tain/detail/lua/proxy.hpp>
#include <tain/detail/value/binding.hpp>

namespace tain::detail::script {

TAIN_DETAIL_COLD inline std::string shown(const LuaValue& input) {
  if (input.proxy != nullptr && input.proxy->role == Role::managed)
    return join({"a ", static_cast<const ObjectProxy*>(input.proxy)->type_name});
  if (input.proxy != nullptr && input.proxy->role == Role::type) return "a class";
  if (input.proxy != nullptr)
    return holder_of(*input.proxy) != nullptr ? "a value outside the heap" : "a part of another object";
  switch (input.type) {
    case LUA_TNIL:
      return "nil";
    case LUA_TBOOLEAN:
      return input.flag ? "true" : "false";
    case LUA_TNUMBER:
      return number_text(input.number);
    case LUA_TSTRING:
      return excerpt(input.text);
    case LUA_TTABLE:
      return "a table";
    case LUA_TFUNCTION:
      return "a function";
    default:
      return input.type == LUA_TTHREAD ? "a coroutine" : "a userdata";
  }
}

TAIN_DETAIL_COLD inline std::unexpected<Error> mismatch(const LuaValue& input, std::string_view wanted,
                                                        const Trail& trail) {
  return trail.blame(ErrorCode::wrong_type, {"expected ", wanted, ", but found ", shown(input)});
}

TAIN_DETAIL_COLD inline std::unexpected<Error> destroyed(const ObjectProxy& object) {
  return failure(ErrorCode::not_found, {"this ", object.type_name, " has been destroyed"});
}

/// The object, or an empty view.
inline View view_of(const ObjectProxy& proxy) noexcept {
  Object* const object = proxy.object.lock().get();
  if (object == nullptr) return {};
  return proxy.is_const ? View(std::as_const(*object)) : View(*object);
}

// These give what the fit counts against an overload or an alternative.

inline Result<unsigned> read_number(const LuaValue& input, const Place& place, const Trail& trail) {
  const Scalar scalar = raw(place.type).scalar;
  Number number = input.number;
  // Lua has no integer above 2^63 - 1, so those go both ways as digits.
  const bool is_digits = input.type == LUA_TSTRING && scalar == Scalar::u64 &&
                         parse_whole(input.text, number) == Fit::fits && number.bits > INT64_MAX;
  if (input.type != LUA_TNUMBER && !is_digits)
    return mismatch(input, is_real(scalar) ? "a number" : "an integer", trail);
  const bool from_real = number.form == Number::Form::real;
  // A script computes in doubles, so a speed that it damps on every frame must be able to reach 0.
  if (from_real && scalar == Scalar::f32 && number.real > -1 && number.real < 1)
    number.real = static_cast<double>(static_cast<float>(number.real));
  if (const Fit fit = store_number(scalar, number, place.address); fit != Fit::fits)
    return trail.blame(misfit(fit, scalar, number_text(number)).error());
  if (from_real && !is_real(scalar) && (number.real > 0x1p53 || number.real < -0x1p53)) {
    return trail.blame(ErrorCode::out_of_range,
                       {number_text(number), " is a float too large to be exact; give an integer"});
  }
  if (is_real(scalar)) return (from_real ? 0 : cost::same_kind) + (scalar == Scalar::f32 ? 2U : 0U);
  // The wider and the signed come first.
  const auto position = static_cast<unsigned>(scalar) - static_cast<unsigned>(Scalar::i8);
  return (from_real || is_digits ? cost::other_kind : 0) + 2 * (7 - (position ^ 1U));
}

inline Result<unsigned> read_enum(const LuaValue& input, const Place& place, const Trail& trail) {
  if (input.type != LUA_TSTRING && !input.is_integer())
    return mismatch(input, join({"a name of ", place.type.name()}), trail);
  const std::string digits = input.is_integer() ? number_text(input.number) : "";
  const Result<EnumReading> reading =
      parse_enum(place.type, input.is_integer() ? digits : input.text, LetterCase::any);
  if (!reading) return trail.blame(reading.error());
  if (!reading->retired_name.empty())
    return trail.blame(ErrorCode::not_found,
                       {place.type.name(), " has retired ", excerpt(reading->retired_name)});
  std::memcpy(place.address, &reading->bits, place.type.size());
  return input.is_integer() ? cost::other_kind : cost::same_kind;
}

inline Result<unsigned> read_reference(const LuaValue& input, const Place& place, const Trail& trail) {
  const auto& reference = ops<ReferenceOps>(place.type);
  if (reference.target == 0 ||
      (!input.is_nil() && (input.proxy == nullptr || input.proxy->role != Role::managed)))
    return mismatch(input, "an object of a heap, or nil", trail);
  Handle handle = 0;
  unsigned steps = 0;
  if (!input.is_nil()) {
    const auto& proxy = static_cast<const ObjectProxy&>(*input.proxy);
    const View object = view_of(proxy);
    if (!object) return trail.blame(destroyed(proxy).error());
    if (offset_of_base(object.type(), reference.target) == not_a_base)
      return mismatch(input, place.type.name(), trail);
    if (proxy.is_const && !reference.is_const)
      return trail.blame(ErrorCode::not_editable, {"this ", object.type().name(), " is const"});
    const auto& own = raw(object.type());
    while (own.depth < least_lineage && steps <= own.depth &&
           own.lineage[own.depth - steps] != reference.target)
      ++steps;
    handle = raw(proxy.object);
    proxy.is_new = false;
  }
  reference.copy(place.address, &handle);
  return steps * cost::base_step;
}

/// Whether `read_leaf` takes it.
inline bool is_atomic(const Type& type) noexcept {
  return contents_for(shape(type)) == Contents::nothing && shape(type) != Shape::opaque;
}

inline Result<unsigned> read_leaf(const LuaValue& input, const Place& place, const Trail& trail) {
  if (shape(place.type) == Shape::reference) return read_reference(input, place, trail);
  if (place.type.kind() == Kind::string) {
    if (input.type != LUA_TSTRING) return mismatch(input, "a string", trail);
    const Result<void> assigned = assign_string(place.type, place.address, input.text);
    return assigned ? Result<unsigned>(0) : trail.blame(assigned.error());
  }
  if (place.type.kind() != Kind::boolean)
    return shape(place.type) == Shape::enumeration ? read_enum(input, place, trail)
                                                   : read_number(input, place, trail);
  if (input.type != LUA_TBOOLEAN) return mismatch(input, "true or false", trail);
  store_as(place.address, input.flag);
  return 0;
}

}  // namespace tain::detail::script

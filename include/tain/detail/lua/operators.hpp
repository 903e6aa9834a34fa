// Lua's operators on objects: the `callable` operators of their classes, and otherwise identity for `==`.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <tain/detail/lua/overloads.hpp>

namespace tain::detail::script {

/// A C++ operator that can do a Lua operator's work.
struct OperatorWay {
  const char* name = nullptr;
  bool swaps = false;
  bool negates = false;
};

struct Operator {
  const char* event;
  const char* symbol;
  /// 0 for any number.
  int operands;
  OperatorWay ways[4];
};

inline constexpr Operator operators[] = {
    {"__eq", "==", 2, {{"operator=="}, {"operator==", true}, {"operator!=", false, true}}},
    {"__lt", "<", 2, {{"operator<"}, {"operator>", true}}},
    {"__le",
     "<=",
     2,
     {{"operator<="}, {"operator>=", true}, {"operator<", true, true}, {"operator>", false, true}}},
    {"__add", "+", 2, {{"operator+"}}},
    {"__sub", "-", 2, {{"operator-"}}},
    {"__mul", "*", 2, {{"operator*"}, {"operator*", true}}},
    {"__div", "/", 2, {{"operator/"}}},
    {"__mod", "%", 2, {{"operator%"}}},
    {"__band", "&", 2, {{"operator&"}}},
    {"__bor", "|", 2, {{"operator|"}}},
    {"__bxor", "~", 2, {{"operator^"}}},
    {"__shl", "<<", 2, {{"operator<<"}}},
    {"__shr", ">>", 2, {{"operator>>"}}},
    {"__unm", "-", 1, {{"operator-"}}},
    {"__bnot", "~", 1, {{"operator~"}}},
    {"__call", "()", 0, {{"operator()"}}},
};

/// Whether the two operands stand for one object.
inline bool are_identical(const Scripts& scripts, lua_State* state) {
  const Proxy* const a = scripts.proxy_at(state, 1);
  const Proxy* const b = scripts.proxy_at(state, 2);
  if (a == nullptr || b == nullptr) return false;
  if (a->role == Role::managed && b->role == Role::managed)
    return raw(static_cast<const ObjectProxy*>(a)->object) == raw(static_cast<const ObjectProxy*>(b)->object);
  if (a->role == Role::type && b->role == Role::type)
    return static_cast<const TypeProxy*>(a)->name == static_cast<const TypeProxy*>(b)->name;
  const View first = lasting_view(scripts, *a);
  return first && is_same_object(first, lasting_view(scripts, *b));
}

/// The overload for the operands as they lie on the stack; null if the first has no such operator.
inline Result<std::unique_ptr<Call>> find_operator(Scripts& scripts, lua_State* state, const char* name) {
  const Proxy* const self = scripts.proxy_at(state, 1);
  if (self == nullptr || self->role == Role::type) return nullptr;
  const Type* type = nullptr;
  const auto look = [&](const Place& place, const Trail& /*trail*/) -> Result<bool> {
    return type = &place.type, false;
  };
  if (auto found = Route(scripts, Walk::Purpose::read).follow(*self, look); !found) return failure(found);
  if (!has_method(*type, name)) return nullptr;
  return choose_overload(scripts, state, Method{&scripts, Name(name), nullptr}, *type);
}

/// The third upvalue is the operator's index.
inline Result<Outputs> apply_operator(Scripts& scripts, lua_State* state) {
  const Operator& wanted = operators[lua_tointeger(state, lua_upvalueindex(3))];
  // Lua gives a unary operator its operand twice.
  if (wanted.operands != 0) lua_settop(state, wanted.operands);
  const bool is_product = wanted.symbol == std::string_view("*");
  std::optional<Error> refusal;
  for (const OperatorWay& way : wanted.ways) {
    // Only a product with a number is the same either way round.
    if (way.name == nullptr || (way.swaps && is_product && lua_type(state, 1) != LUA_TNUMBER)) continue;
    if (way.swaps) lua_rotate(state, 1, 1);
    Result<std::unique_ptr<Call>> call = find_operator(scripts, state, way.name);
    if (call && *call != nullptr) {
      Result<Outputs> results = (*call)->run(true);
      if (!results || !way.negates || results->empty()) return results;
      return only(Output::of_flag(results->front().integer == 0));
    }
    if (!call && !refusal) refusal = call.error();
    if (way.swaps) lua_rotate(state, 1, 1);
  }
  if (wanted.symbol == std::string_view("==")) return only(Output::of_flag(are_identical(scripts, state)));
  if (refusal) return std::unexpected(*refusal);
  const LuaValue first = scripts.value_at(state, 1);
  const View object = first.proxy != nullptr ? lasting_view(scripts, *first.proxy) : View();
  return failure(ErrorCode::not_found, {"cannot apply ", wanted.symbol, " to ",
                                        object ? join({"a ", object.type().name()}) : shown(first),
                                        "; the first operand needs a callable ", wanted.ways[0].name});
}

inline Result<Outputs> apply_subscript(Scripts& scripts, lua_State* state) {
  Result<std::unique_ptr<Call>> call = find_operator(scripts, state, subscript_name);
  if (!call) return failure(call);
  return *call != nullptr ? (*call)->run(true) : only(Output{});
}

}  // namespace tain::detail::script

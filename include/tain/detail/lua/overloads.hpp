// Finds the function that a script calls, among those of its name.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <tain/detail/lua/calls.hpp>

namespace tain::detail::script {

inline Result<Outputs> is_a(Scripts& scripts, lua_State* state);

/// Chooses among the overloads of `type`. A static one passes over the object or class before a colon.
inline Result<std::unique_ptr<Call>> choose_overload(Scripts& scripts, lua_State* state, const Method& method,
                                                     const Type& type) {
  const std::string_view name = method.name.view();
  const int last = lua_gettop(state);
  const Proxy* const first = scripts.proxy_at(state, 1);
  const bool has_colon = method.owner == nullptr || (first != nullptr && first->role == Role::type);
  std::unique_ptr<Call> best;
  const Function* chosen = nullptr;
  const Function* rival = nullptr;
  std::string reasons;
  std::size_t refusals = 0;
  ErrorCode code = ErrorCode::wrong_type;
  for (const Function& function : type.functions()) {
    if (function.name() != name || !is_for_scripts(function)) continue;
    auto call = std::make_unique<Call>(scripts, state, function, function.is_static() ? nullptr : first,
                                       function.is_static() && !has_colon ? 1 : 2, last);
    if (const Result<void> bound = call->bind(type); !bound) {
      reasons += join({refusals++ == 0 ? "" : "\n", bound.error().message()});
      code = bound.error().code();
    } else if (best == nullptr || call->cost() < best->cost()) {
      best = std::move(call);
      chosen = &function;
      rival = nullptr;
    } else if (call->cost() == best->cost()) {
      rival = &function;
    }
  }
  if (best == nullptr && refusals == 0) return no_member(type, name, Trail(type.name()));
  if (best == nullptr)
    return failure(
        code,
        {refusals > 1 ? join({type.name(), ".", name, ": the arguments fit no overload\n"}) : "", reasons});
  if (rival != nullptr) {
    return failure(ErrorCode::ambiguous, {type.name(), ".", name, ": the arguments fit both ",
                                          chosen->signature(), " and ", rival->signature()});
  }
  return best;
}

inline Result<Outputs> call_overload(Scripts& scripts, lua_State* state, const Method& method,
                                     const Type& type) {
  Result<std::unique_ptr<Call>> best = choose_overload(scripts, state, method, type);
  return best ? (*best)->run(method.owner == nullptr) : failure(best);
}

inline const Method& method_of_function(lua_State* state) noexcept {
  return as<Method>(lua_touserdata(state, lua_upvalueindex(1)));
}

inline Result<Outputs> call(Scripts& scripts, lua_State* state) {
  const Method& method = method_of_function(state);
  const std::string_view name = method.name.view();
  if (method.owner != nullptr) {
    Result<const Type*> type = type_of_class(scripts, *method.owner);
    return type ? call_overload(scripts, state, method, **type) : failure(type);
  }
  const Proxy* const self = scripts.proxy_at(state, 1);
  if (self == nullptr)
    return failure(ErrorCode::wrong_type,
                   {name, " needs its object; call it with a colon, as object:", name, "()"});
  const Result<Located> found = locate(scripts, *self);
  if (!found)
    return failure(found.error().code(), {"cannot call ", excerpt(name), ": ", found.error().message()});
  const Type& type = found->view.type();
  return name == "is_a" && !has_method(type, name) ? is_a(scripts, state)
                                                   : call_overload(scripts, state, method, type);
}

}  // namespace tain::detail::script

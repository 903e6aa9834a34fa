// Runs C++ as a function that scripts call.
#pragma once

#include <tain/detail/lua/push.hpp>

namespace tain::detail::script {

/// The C++ half of a function that scripts call.
using Operation = Result<Outputs> (*)(Scripts& scripts, lua_State* state);

TAIN_DETAIL_COLD inline std::unexpected<Error> no_heap() {
  return failure(ErrorCode::not_found, {"the heap that these scripts work on has ended"});
}

/// The whole of such a function. The error is raised once every destructor has run.
TAIN_DETAIL_NOINLINE inline int run(Scripts& scripts, lua_State* state, Operation operation) {
  int count = 0;
  const bool is_done = contain(state, [&] {
    const int arguments = lua_gettop(state);
    Result<Outputs> outputs = scripts.heap != nullptr ? operation(scripts, state) : no_heap();
    const Result<void> pushed =
        outputs ? push_outputs(scripts, state, *outputs, arguments) : failure(outputs);
    pushed ? void(count = static_cast<int>(outputs->size())) : leave_error(state, pushed.error().message());
    return pushed.has_value();
  });
  return is_done ? count : lua_error(state);
}

inline Scripts& scripts_of_function(lua_State* state) noexcept {
  return as<Scripts>(lua_touserdata(state, lua_upvalueindex(1)));
}

template <Operation Work>
int function_for(lua_State* state) {
  return run(scripts_of_function(state), state, Work);
}

}  // namespace tain::detail::script

// The border between C++ and Lua's errors: long jumps, or exceptions where Lua is compiled as C++.
//
// Code that has destructors to run calls only those functions of Lua's that its manual marks as raising no
// error. Everything else runs under `protect`, in frames whose locals are all trivial.
#pragma once

#include <exception>
#include <string_view>

#include <tain/detail/lua/proxy.hpp>
#include <tain/value.hpp>

namespace tain::detail::script {

/// Puts the stack back as it was.
class StackMark {
 public:
  explicit StackMark(lua_State* state) noexcept : state_(state), top_(lua_gettop(state)) {}
  StackMark(const StackMark&) = delete;
  StackMark& operator=(const StackMark&) = delete;
  ~StackMark() { lua_settop(state_, top_); }

  [[nodiscard]] int top() const noexcept { return top_; }

 private:
  lua_State* state_;
  int top_;
};

/// The same around the game's code. If that raises a Lua error, the message must stay on top.
class InnerStackMark {
 public:
  explicit InnerStackMark(lua_State* state) noexcept : state_(state), top_(lua_gettop(state)) {}
  InnerStackMark(const InnerStackMark&) = delete;
  InnerStackMark& operator=(const InnerStackMark&) = delete;
  ~InnerStackMark() {
    if (std::uncaught_exceptions() == exceptions_) lua_settop(state_, top_);
  }

  [[nodiscard]] int top() const noexcept { return top_; }

 private:
  lua_State* state_;
  int top_;
  int exceptions_ = std::uncaught_exceptions();
};

TAIN_DETAIL_COLD inline std::unexpected<Error> no_room() {
  return failure(ErrorCode::limit, {"Lua's stack has no more room"});
}

/// `body(state)` sees the first `arguments` values of the stack, and gives the number of its results.
template <class Body>
Result<void> protect(lua_State* state, int arguments, const Body& body) {
  // With room for the callee too, the call itself takes no step of the collector, and so runs no finalizer.
  if (lua_checkstack(state, arguments + 3 + LUA_MINSTACK) == 0) return no_room();
  const lua_CFunction enter = [](lua_State* inner) -> int {
    const Body& own = as<Body>(lua_touserdata(inner, -1));
    lua_pop(inner, 1);
    return own(inner);
  };
  lua_pushcfunction(state, enter);
  for (int i = 1; i <= arguments; ++i) lua_pushvalue(state, i);
  lua_pushlightuserdata(state, const_cast<Body*>(&body));
  if (lua_pcall(state, arguments + 1, LUA_MULTRET, 0) == LUA_OK) return {};
  auto error = failure(
      ErrorCode::script,
      {lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "an error that is not a string"});
  lua_pop(state, 1);
  return error;
}

/// Empties the stack of a C function, and leaves there the message with the nearest line of a script.
TAIN_DETAIL_COLD inline void leave_error(lua_State* state, std::string_view message) {
  lua_settop(state, 0);
  const lua_CFunction compose = [](lua_State* inner) -> int {
    const std::string_view text = as<std::string_view>(lua_touserdata(inner, 1));
    lua_Debug frame;
    int level = 1;
    while (lua_getstack(inner, level, &frame) != 0 && lua_getinfo(inner, "l", &frame) != 0 &&
           frame.currentline <= 0)
      ++level;
    luaL_where(inner, level);
    lua_pushlstring(inner, text.data(), text.size());
    lua_concat(inner, 2);
    return 1;
  };
  lua_pushcfunction(state, compose);
  lua_pushlightuserdata(state, &message);
  // If this fails, Lua's own message is what is left.
  (void)lua_pcall(state, 1, 1, 0);
}

/// Whether Lua's errors are exceptions. It raises one, to see.
inline bool throws_errors([[maybe_unused]] lua_State* state) {
  bool is_thrown = false;
#if defined(__cpp_exceptions)
  [[maybe_unused]] const Result<void> raised = protect(state, 0, [&](lua_State* inner) {
    try {
      lua_pushnil(inner);
      return lua_error(inner);
    } catch (...) {
      is_thrown = true;
      throw;
    }
  });
#endif
  return is_thrown;
}

/// Keeps the game's exceptions out of Lua's frames, and lets Lua's own pass. False leaves an error.
template <class Work>
TAIN_DETAIL_INLINE bool contain([[maybe_unused]] lua_State* state, [[maybe_unused]] const bool& lua_throws,
                                const Work& work) {
#if defined(__cpp_exceptions)
  try {
    return work();
  } catch (void* /*thrown*/) {  // NOLINT(misc-throw-by-value-catch-by-reference)
    // Lua throws a pointer to a type that its headers do not define.
    if (lua_throws) throw;
    leave_error(state, "a C++ exception");
  } catch (const std::exception& thrown) {
    leave_error(state, join({"a C++ exception: ", thrown.what()}));
  } catch (...) {
    leave_error(state, "a C++ exception");
  }
  return false;
#else
  return work();
#endif
}

}  // namespace tain::detail::script

// Defines what lua.hpp declares: it sets a state up, and finds its scripts again for the host's calls.
#pragma once

#include <new>
#include <utility>

#include <tain/lua.hpp>
#include <tain/scene.hpp>

#include <tain/detail/lua/cycles.hpp>
#include <tain/detail/lua/definitions.hpp>
#include <tain/detail/lua/library.hpp>
#include <tain/detail/lua/quick.hpp>
#include <tain/detail/lua/table_library.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail::script {

inline int finalize_proxy(lua_State* state) {
  as<OwningProxy>(lua_touserdata(state, 1)).release();
  return 0;
}

inline int finalize_scripts(lua_State* state) {
  as<Scripts>(lua_touserdata(state, 1)).leave();
  return 0;
}

/// These raise Lua's errors.
class Installer {
 public:
  static Scripts& install(lua_State* state, bool is_watched) {
    auto& scripts = *::new (lua_newuserdatauv(state, sizeof(Scripts), 0)) Scripts;
    Installer(scripts, state).fill(is_watched);
    return scripts;
  }

 private:
  Installer(Scripts& scripts, lua_State* state) noexcept
      : scripts_(scripts), state_(state), own_(lua_gettop(state)) {}

  void add(const char* name, lua_CFunction function) {
    lua_pushvalue(state_, own_);
    lua_rawgeti(state_, LUA_REGISTRYINDEX, scripts_.methods);
    lua_pushcclosure(state_, function, 2);
    lua_setfield(state_, -2, name);
  }

  void add_text(const char* name, const char* text) {
    lua_pushstring(state_, text);
    lua_setfield(state_, -2, name);
  }

  int store() { return luaL_ref(state_, LUA_REGISTRYINDEX); }

  void add_metatable(int which, bool is_watched) {
    lua_newtable(state_);
    add("__index", &quick_index);
    add("__newindex", is_watched ? &function_for<&new_index> : &quick_new_index);
    add("__len", &function_for<&length>);
    add("__pairs", &pairs);
    for (const Operator& each : operators) {
      lua_pushvalue(state_, own_);
      lua_pushnil(state_);
      lua_pushinteger(state_, &each - operators);
      lua_pushcclosure(state_, &function_for<&apply_operator>, 3);
      lua_setfield(state_, -2, each.event);
    }
    add("__tostring", &function_for<&to_string>);
    if (which == 0) add("__gc", &finalize_proxy);
    add_text("__name", "tain object");
    add_text("__metatable", "tain object");
    scripts_.metatable_addresses[which] = lua_topointer(state_, -1);
    scripts_.metatables[which] = store();
  }

  void fill(bool is_watched) {
    lua_rawgeti(state_, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    scripts_.main = lua_tothread(state_, -1);
    scripts_.call_method = &quick_call;
    lua_newtable(state_);
    scripts_.methods = store();
    lua_newtable(state_);
    add("__gc", &finalize_scripts);
    lua_setmetatable(state_, own_);
    lua_newtable(state_);
    add_text("__mode", "v");
    scripts_.weak_values = store();
    Pusher(scripts_, state_).push_weak_table();
    scripts_.objects = store();
    lua_newtable(state_);
    scripts_.tables = store();
    add_metatable(0, is_watched);
    add_metatable(1, is_watched);

    luaL_getsubtable(state_, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(state_);
    add("new", &function_for<&create>);
    add("clone", &function_for<&clone_object>);
    add("type", &function_for<&find_class>);
    add("type_of", &function_for<&class_of_object>);
    add("is_a", &function_for<&is_a>);
    add("is_alive", &function_for<&is_reachable>);
    add("has_flags", &function_for<&has_flags>);
    add("equal", &function_for<&are_equal>);
    add("data", &function_for<&table_of_object>);
    add("discard", &function_for<&discard>);
    lua_pushvalue(state_, -1);
    lua_setfield(state_, -3, "tain");
    lua_setglobal(state_, "tain");

    // If the game opens Lua's libraries only later, it gets this one. A sandbox may have a copy of it.
    luaL_requiref(state_, LUA_TABLIBNAME, &luaopen_table, 0);
    if (lua_istable(state_, -1)) teach_table_library(state_, own_);
    lua_pushglobaltable(state_);
    lua_pushstring(state_, LUA_TABLIBNAME);
    if (lua_rawget(state_, -2) == LUA_TTABLE) teach_table_library(state_, own_);
    lua_settop(state_, own_);
    lua_rawsetp(state_, LUA_REGISTRYINDEX, Scripts::key());
  }

  Scripts& scripts_;
  lua_State* state_;
  int own_;
};

/// Null if `open` has not been called.
inline Result<Scripts*> find_scripts(lua_State* state) {
  if (lua_checkstack(state, 2) == 0) return no_room();
  lua_rawgetp(state, LUA_REGISTRYINDEX, Scripts::key());
  auto* const scripts = static_cast<Scripts*>(lua_touserdata(state, -1));
  lua_pop(state, 1);
  return scripts;
}

inline Result<Scripts*> open_scripts(lua_State* state) {
  Result<Scripts*> found = find_scripts(state);
  if (found && *found == nullptr)
    return failure(ErrorCode::not_found, {"call tain::lua::open on this state first"});
  return found && (*found)->heap == nullptr ? no_heap() : std::move(found);
}

TAIN_DETAIL_ONCE Result<ScriptHost*> script_host_of(lua_State* state) { return open_scripts(state); }

TAIN_DETAIL_ONCE const Contexts& contexts_of(const ScriptHost& scripts) noexcept {
  return static_cast<const Scripts&>(scripts).settings.context;
}

TAIN_DETAIL_ONCE Result<void> read_into(lua_State* state, int index, View target) {
  Result<Scripts*> scripts = open_scripts(state);
  if (!scripts) return failure(scripts);
  const ContextScope scope((*scripts)->settings.context);
  const Place place{target.type(), address_in(target)};
  const Trail trail(target.type().name());
  const StackMark mark(state);
  Reader reader(**scripts, state);
  Result<void> read = reader.read(lua_absindex(state, index), place, trail);
  if (read) read = check_edit(place, nullptr, trail);
  keep_only_owned(reader.gifts);
  return read ? hand_over(**scripts, state, reader.gifts, {}) : read;
}

}  // namespace tain::detail::script

namespace tain::lua {

TAIN_DETAIL_ONCE Result<void> open(lua_State* state, Heap& heap, const Registry& registry,
                                   Settings settings) {
  using namespace detail::script;
  Result<Scripts*> scripts = find_scripts(state);
  if (!scripts) return detail::failure(scripts);
  if (*scripts != nullptr)
    return detail::failure(ErrorCode::clash, {"tain::lua::open was called twice on one state"});
  Result<void> installed = protect(state, 0, [&](lua_State* inner) {
    *scripts = &Installer::install(inner, settings.before_change != nullptr);
    return 0;
  });
  if (!installed) return installed;
  (*scripts)->lua_throws = throws_errors(state);
  (*scripts)->registry = &registry;
  (*scripts)->settings = std::move(settings);
  (*scripts)->join_heap(heap);
  return {};
}

TAIN_DETAIL_ONCE Result<void> push(lua_State* state, const Loan& loan) {
  using namespace detail::script;
  Result<Scripts*> scripts = open_scripts(state);
  Output output = Output::of_loan(loan.object_);
  return scripts ? push_outputs(**scripts, state, {&output, 1}, 0) : detail::failure(scripts);
}

TAIN_DETAIL_ONCE Result<void> push(lua_State* state, View value) {
  using namespace detail::script;
  Result<Scripts*> scripts = open_scripts(state);
  if (!scripts) return detail::failure(scripts);
  const detail::ContextScope scope((*scripts)->settings.context);
  Result<Output> output = copy_out(value, Origin::own);
  Result<void> pushed = output ? push_outputs(**scripts, state, {&*output, 1}, 0) : detail::failure(output);
  if (pushed) report_memory(**scripts, state);
  return pushed;
}

TAIN_DETAIL_ONCE Result<void> collect(lua_State* state) {
  using namespace detail::script;
  Result<Scripts*> scripts = open_scripts(state);
  return scripts ? CycleCollection(**scripts, state).run() : detail::failure(scripts);
}

TAIN_DETAIL_ONCE std::string definitions(const Registry& registry) {
  return detail::script::Definitions(registry).write();
}

}  // namespace tain::lua

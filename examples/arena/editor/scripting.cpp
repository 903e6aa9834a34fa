#include "scripting.hpp"

#include <fstream>
#include <tain/lua.hpp>

#include "session.hpp"

namespace editor {

/// What Lua calls. Its errors are long jumps, so nothing with a destructor is alive when these raise one.
struct Natives {
  static Scripting& owner(lua_State* state) { return **static_cast<Scripting**>(lua_getextraspace(state)); }

  static int find(lua_State* state) {
    const bool is_pushed =
        tain::lua::push(state, owner(state).session_.stage().find(luaL_checkstring(state, 1))).has_value();
    return is_pushed ? 1 : luaL_error(state, "not enough memory");
  }

  /// Replaces the values with one line of text.
  static int show(lua_State* state) {
    const int count = lua_gettop(state);
    luaL_Buffer line;
    luaL_buffinit(state, &line);
    for (int i = 1; i <= count; ++i) {
      if (i > 1) luaL_addchar(&line, '\t');
      luaL_tolstring(state, i, nullptr);
      luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    return 1;
  }

  static int print(lua_State* state) {
    show(state);
    owner(state).say({lua_tostring(state, -1), lua_rawlen(state, -1)});
    return 0;
  }

  static int run(lua_State* state) {
    lua_call(state, 0, LUA_MULTRET);
    return show(state);
  }

  static void watch_clock(lua_State* state, lua_Debug* /*event*/) {
    if (std::chrono::steady_clock::now() < owner(state).deadline_) return;
    // From now on at every instruction, so that a loop around pcall ends too.
    lua_sethook(state, &watch_clock, LUA_MASKCOUNT, 1);
    luaL_where(state, 0);
    lua_pushliteral(state, "the script ran for 5 seconds, and was stopped");
    lua_concat(state, 2);
    lua_error(state);
  }
};

Outcome Scripting::start() {
  state_ = {luaL_newstate(), &lua_close};
  lua_State* const state = state_.get();
  *static_cast<Scripting**>(lua_getextraspace(state)) = this;
  luaL_openlibs(state);
  lua_register(state, "find", &Natives::find);
  lua_register(state, "print", &Natives::print);
  const auto record = [this](Object object) -> tain::Result<void> {
    if (session_.is_set_aside(object))
      return refusal(tain::ErrorCode::not_editable,
                     name_of(*object) + " belongs to the level, which is not shown now; find it again");
    tain::History& history = session_.stage().history;
    return history.is_open() ? history.watch(object) : tain::Result<void>();
  };
  const tain::Result<void> opened =
      tain::lua::open(state, session_.heap, session_.registry, {.before_change = record});
  return opened ? Outcome("") : passed_on(opened);
}

void Scripting::start_clock() {
  deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  lua_sethook(state_.get(), &Natives::watch_clock, LUA_MASKCOUNT, 10'000);
}

Outcome Scripting::run_line(std::string_view code) {
  const auto load = [&](const std::string& text) {
    return luaL_loadbufferx(state_.get(), text.data(), text.size(), "=console", "t");
  };
  // A call is a statement too, but its value is wanted.
  if (load("return " + std::string(code)) == LUA_OK) return run_loaded(LUA_OK);
  lua_pop(state_.get(), 1);
  return run_loaded(load(std::string(code)));
}

Outcome Scripting::run_file(const std::filesystem::path& path) {
  return run_loaded(luaL_loadfilex(state_.get(), path.c_str(), "t"));
}

Outcome Scripting::run_loaded(int status) {
  lua_State* const state = state_.get();
  tain::Transaction step(session_.stage().history, "Run a script");
  if (status == LUA_OK) {
    start_clock();
    lua_pushcfunction(state, &Natives::show);
    lua_pushcfunction(state, &Natives::run);
    lua_rotate(state, -3, 2);
    status = lua_pcall(state, 1, 1, lua_gettop(state) - 2);
  }
  const std::string text(lua_tostring(state, -1), lua_rawlen(state, -1));
  lua_settop(state, 0);
  const tain::Result<void> recorded = step.commit();
  if (status != LUA_OK) return refusal(tain::ErrorCode::script, text);
  return recorded ? Outcome(text) : passed_on(recorded);
}

Outcome Scripting::write_definitions(const std::filesystem::path& path) const {
  constexpr std::string_view own = R"(--- The entity of this name, or the level for "level"; otherwise nil.
---@param name string
---@return any
function find(name) end

)";
  std::ofstream file(path);
  if (file << own << tain::lua::definitions(session_.registry) << std::flush) return "";
  return refusal(tain::ErrorCode::io, path.string() + " cannot be written");
}

void Scripting::collect() { lua_gc(state_.get(), LUA_GCCOLLECT); }

}  // namespace editor

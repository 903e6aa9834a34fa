// Has a script turn each property into plain Lua values, and assign those to another object.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <tain/lua.hpp>

#include <tain/detail/check/trial.hpp>
#include <tain/detail/lua/protect.hpp>

namespace tain::detail::checking {

class Scripting {
 public:
  explicit Scripting(Stock& stock) : state_(luaL_newstate(), &lua_close) {
    lua_State* const state = state_.get();
    if (state == nullptr) {
      status_ = failure(ErrorCode::limit, {"Lua has no memory for a state"});
      return;
    }
    luaL_openlibs(state);
    status_ = lua::open(state, stock.heap, stock.registry);
    if (status_ && luaL_dostring(state, source)) status_ = take_error();
    lua_settop(state, 0);
    lua_newtable(state);
    for (const Type* type : stock.registry.types()) {
      if (shape(*type) != Shape::record) continue;
      lua_newtable(state);
      for (const Property& property : type->properties()) {
        if (!holds_state(property)) continue;
        push_text(property.name());
        lua_pushboolean(state, property.has(editable) ? 1 : 0);
        lua_rawset(state, -3);
      }
      lua_setfield(state, -2, type->name().data());
    }
    lua_setglobal(state, "classes");
  }

  void operator()(Trial& trial) {
    if (!trial.succeeds("starting Lua", status_)) return;
    lua_State* const state = state_.get();
    const script::StackMark mark(state);
    Value assigned = *default_object(trial.type);
    const lua::Loan from(trial.subject());
    const lua::Loan to(assigned);
    lua_newtable(state);
    for (const Ref<Object> object : trial.objects()) {
      if (!trial.succeeds("pushing", lua::push(state, object))) return;
      lua_pushboolean(state, 1);
      lua_rawset(state, -3);
    }
    lua_setglobal(state, "managed");
    if (!trial.succeeds("lending", lua::push(state, from)) ||
        !trial.succeeds("lending", lua::push(state, to)))
      return;

    Comparer comparer(Carried::scripted);
    for (const Property& property : trial.type.properties()) {
      if (shape(property.type()) != Shape::opaque && !carry(trial, property, mark.top() + 1))
        comparer.left_out.push_back(&property);
    }
    trial.expect_same("a script's assignment", comparer, trial.subject(), assigned);
  }

 private:
  // A key is given whole, since the properties that are not editable may be what tells it from the others.
  static constexpr const char* source = R"(
    local function plain(value, is_key)
      if type(value) == 'userdata' and not managed[value] then
        local name = tostring(tain.type_of(value))
        if not classes[name] then
          value = tain.clone(value)
          if type(value) == 'userdata' then error(name .. ' is not in the registry') end
          return plain(value, is_key)
        end
        local made = {['$type'] = name}
        for key, is_editable in pairs(classes[name]) do
          local part = plain(value[key], is_key)
          if is_editable or is_key then made[key] = part end
        end
        return made
      end
      if type(value) ~= 'table' then return value end
      local made = {}
      for key, part in pairs(value) do made[plain(key, true)] = plain(part, is_key) end
      return made
    end
    function carry(from, to, name, is_editable)
      local value = plain(from[name])
      if is_editable then to[name] = value end
    end)";

  void push_text(std::string_view text) { lua_pushlstring(state_.get(), text.data(), text.size()); }

  /// Without the place in this script, which means nothing to the user.
  std::unexpected<Error> take_error() {
    const char* const text = lua_tostring(state_.get(), -1);
    std::string_view message = text != nullptr ? text : "an error that is not a string";
    if (const std::size_t line = message.find("\"]:"); line != std::string_view::npos)
      message.remove_prefix(message.find(' ', line) + 1);
    auto error = failure(ErrorCode::script, {message});
    lua_pop(state_.get(), 1);
    return error;
  }

  /// The two objects are on the stack, from `first` up.
  bool carry(Trial& trial, const Property& property, int first) {
    lua_State* const state = state_.get();
    lua_getglobal(state, "carry");
    lua_pushvalue(state, first);
    lua_pushvalue(state, first + 1);
    push_text(property.name());
    lua_pushboolean(state, property.has(editable) && holds_state(property) ? 1 : 0);
    if (lua_pcall(state, 4, 0, 0) == LUA_OK) return true;
    const Error error = take_error().error();
    Log& log = trial.stock.log;
    const Trail root(trial.type.name());
    CheckNote note =
        log.note_error(trial.layer, root.field(property.name()), "a script's assignment", error.message());
    // That a Lua value may fit two alternatives of a variant is a limit of Lua's, and no fault of the class.
    error.message().contains(" fits both ") ? log.pass_over(std::move(note)) : log.find(std::move(note));
    return false;
  }

  std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
  Result<void> status_;
};

}  // namespace tain::detail::checking

// Has a script turn each property into plain Lua values, and assign those to another object.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include <tain/lua.hpp>

#include <tain/detail/check/test_case.hpp>
#include <tain/detail/lua/protect.hpp>

namespace tain::detail::checking {

class ScriptCheck {
 public:
  explicit ScriptCheck(Context& context) : state_(luaL_newstate(), &lua_close) {
    lua_State* const state = state_.get();
    if (state == nullptr) {
      status_ = failure(ErrorCode::limit, {"Lua has no memory for a state"});
      return;
    }
    luaL_openlibs(state);
    status_ = lua::open(state, context.heap, context.registry);
    if (status_) (*script::script_host_of(state))->runs_after_clone = false;
    if (status_ && luaL_dostring(state, source)) status_ = take_error();
    lua_settop(state, 0);
    lua_newtable(state);
    for (const Type* type : context.registry.types()) {
      if (shape(*type) != Shape::record) continue;
      lua_newtable(state);
      for (const Property& property : type->properties()) {
        // A link has no plain value, and may lead round a cycle.
        if (!holds_state(property) || property.has(as_link)) continue;
        push_text(property.name());
        lua_pushboolean(state, property.has(editable) ? 1 : 0);
        lua_rawset(state, -3);
      }
      lua_setfield(state, -2, type->name().data());
    }
    lua_setglobal(state, "classes");
  }

  void run(TestCase& test) {
    if (!test.succeeds("starting Lua", status_)) return;
    lua_State* const state = state_.get();
    const script::StackMark mark(state);
    Value assigned = test.blank();
    if (!assigned) return;
    const lua::Loan from(test.subject());
    const lua::Loan to(assigned);
    lua_newtable(state);
    for (const Ref<Object> object : test.objects()) {
      if (!test.succeeds("pushing", lua::push(state, object))) return;
      lua_pushboolean(state, 1);
      lua_rawset(state, -3);
    }
    lua_setglobal(state, "managed");
    if (!test.succeeds("lending", lua::push(state, from)) || !test.succeeds("lending", lua::push(state, to)))
      return;

    Comparer comparer(Carried::scripted);
    // Each assignment is an edit of its own, so it is the script that must go on until the setters have
    // settled.
    const std::span<const Property> properties = test.type.properties();
    for (auto rounds = 1 + std::ranges::count_if(properties, has_setter); rounds != 0; --rounds) {
      for (const Property& property : properties) {
        if (shape(property.type()) != Shape::opaque && !property.has(as_link) &&
            std::ranges::find(comparer.left_out, &property) == comparer.left_out.end() &&
            !carry(test, property, mark.top() + 1))
          comparer.left_out.push_back(&property);
      }
    }
    test.expect_same("a script's assignment", comparer, test.subject(), assigned);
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
  bool carry(TestCase& test, const Property& property, int first) {
    lua_State* const state = state_.get();
    lua_getglobal(state, "carry");
    lua_pushvalue(state, first);
    lua_pushvalue(state, first + 1);
    push_text(property.name());
    lua_pushboolean(state, property.has(editable) && holds_state(property) ? 1 : 0);
    if (lua_pcall(state, 4, 0, 0) == LUA_OK) return true;
    const Error error = take_error().error();
    ReportBuilder& report = test.context.report;
    const Trail root(test.type.name());
    const CheckNote note =
        report.note_error(test.layer, root.field(property.name()), "a script's assignment", error.message());
    // That a Lua value may fit two alternatives of a variant is a limit of Lua's, and no fault of the class.
    error.message().contains(" fits both ") ? report.pass_over(note) : report.find(note);
    return false;
  }

  std::unique_ptr<lua_State, void (*)(lua_State*)> state_;
  Result<void> status_;
};

}  // namespace tain::detail::checking

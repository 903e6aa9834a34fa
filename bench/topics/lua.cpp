// A script's reads, writes and calls, against a binding written by hand with Lua's C API.

#include <array>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <memory>
#include <string>
#include <tain/lua.hpp>
#include <vector>

#include "harness/timing.hpp"

namespace bench {

using namespace tain::annotations;

struct Soldier : tain::Object {
  TAIN_CLASS(Soldier, tain::bases<tain::Object>)
  TAIN_MEMBER(health, editable) int health = 0;
  TAIN_MEMBER(armour, editable) int armour = 0;
  TAIN_MEMBER(ammo, editable) int ammo = 0;
  TAIN_MEMBER(morale, editable, bounded(0, 100)) int morale = 0;
  TAIN_MEMBER(speed, editable) float speed = 0;
  TAIN_MEMBER(stamina, editable) float stamina = 0;
  TAIN_MEMBER(accuracy, editable) float accuracy = 0;
  TAIN_MEMBER(is_alert, editable) bool is_alert = false;

  TAIN_MEMBER(damage, callable) int damage(int amount, bool critical) {
    return health = (critical ? 2 * amount : amount) - armour;
  }
};

namespace {

/// It makes the same checks: the object's class and life, the value's type and range, and the bounds. A name
/// costs one look-up in a Lua table, whose hashes are ready made.
class ByHand {
 public:
  static void install(lua_State* state) {
    luaL_newmetatable(state, "Soldier");
    lua_newtable(state);
    for (int field = 0; const char* const name :
                        {"health", "armour", "ammo", "morale", "speed", "stamina", "accuracy", "is_alert"}) {
      lua_pushinteger(state, ++field);
      lua_setfield(state, -2, name);
    }
    const auto add = [&](int table, const char* name, lua_CFunction function) {
      lua_pushvalue(state, 1);
      lua_pushvalue(state, 2);
      lua_pushcclosure(state, function, 2);
      lua_setfield(state, table, name);
    };
    add(2, "damage", &damage);
    add(1, "__index", &index);
    add(1, "__newindex", &new_index);
    lua_settop(state, 0);
  }

  static void push(lua_State* state, Soldier* soldier) {
    *static_cast<Soldier**>(lua_newuserdatauv(state, sizeof(void*), 0)) = soldier;
    luaL_setmetatable(state, "Soldier");
  }

 private:
  // Quicker than luaL_checkudata, which looks the metatable up by name.
  static Soldier& self(lua_State* state) {
    auto* const cell = static_cast<Soldier**>(lua_touserdata(state, 1));
    if (cell == nullptr || lua_getmetatable(state, 1) == 0 ||
        lua_rawequal(state, -1, lua_upvalueindex(1)) == 0 || *cell == nullptr)
      luaL_typeerror(state, 1, "a live Soldier");
    return **cell;
  }

  static int whole(lua_State* state, int index, int least = std::numeric_limits<int>::min(),
                   int most = std::numeric_limits<int>::max()) {
    const lua_Integer value = luaL_checkinteger(state, index);
    luaL_argcheck(state, value >= least && value <= most, index, "out of range");
    return static_cast<int>(value);
  }

  static float real(lua_State* state, int index) {
    return static_cast<float>(luaL_checknumber(state, index));
  }

  static bool flag(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TBOOLEAN);
    return lua_toboolean(state, index) != 0;
  }

  static int index(lua_State* state) {
    const Soldier& soldier = self(state);
    lua_pushvalue(state, 2);
    if (lua_rawget(state, lua_upvalueindex(2)) == LUA_TFUNCTION) return 1;
    switch (lua_tointeger(state, -1)) {
      case 1:
        return lua_pushinteger(state, soldier.health), 1;
      case 2:
        return lua_pushinteger(state, soldier.armour), 1;
      case 3:
        return lua_pushinteger(state, soldier.ammo), 1;
      case 4:
        return lua_pushinteger(state, soldier.morale), 1;
      case 5:
        return lua_pushnumber(state, soldier.speed), 1;
      case 6:
        return lua_pushnumber(state, soldier.stamina), 1;
      case 7:
        return lua_pushnumber(state, soldier.accuracy), 1;
      case 8:
        return lua_pushboolean(state, soldier.is_alert ? 1 : 0), 1;
      default:
        return luaL_error(state, "no such property");
    }
  }

  static int new_index(lua_State* state) {
    Soldier& soldier = self(state);
    lua_pushvalue(state, 2);
    lua_rawget(state, lua_upvalueindex(2));
    switch (lua_tointeger(state, -1)) {
      case 1:
        return soldier.health = whole(state, 3), 0;
      case 2:
        return soldier.armour = whole(state, 3), 0;
      case 3:
        return soldier.ammo = whole(state, 3), 0;
      case 4:
        return soldier.morale = whole(state, 3, 0, 100), 0;
      case 5:
        return soldier.speed = real(state, 3), 0;
      case 6:
        return soldier.stamina = real(state, 3), 0;
      case 7:
        return soldier.accuracy = real(state, 3), 0;
      case 8:
        return soldier.is_alert = flag(state, 3), 0;
      default:
        return luaL_error(state, "no such property");
    }
  }

  static int damage(lua_State* state) {
    lua_pushinteger(state, self(state).damage(whole(state, 2), flag(state, 3)));
    return 1;
  }
};

constexpr std::size_t soldier_count = 1000;

using State = std::unique_ptr<lua_State, decltype(&lua_close)>;

template <class Push>
void give_soldiers(lua_State* state, Push push) {
  lua_newtable(state);
  for (std::size_t i = 0; i < soldier_count; ++i) {
    push(i);
    lua_rawseti(state, -2, static_cast<lua_Integer>(i) + 1);
  }
  lua_setglobal(state, "soldiers");
}

/// A pass that runs `body` for each soldier `s`, and gives the `sum` that it leaves.
std::function<Checksum()> script(lua_State* state, const std::string& body) {
  const std::string code =
      "local all, sum = soldiers, 0 for i = 1, #all do local s = all[i] " + body + " end return sum";
  if (luaL_loadstring(state, code.c_str()) != LUA_OK) std::abort();
  return [state, function = luaL_ref(state, LUA_REGISTRYINDEX)] {
    lua_rawgeti(state, LUA_REGISTRYINDEX, function);
    lua_call(state, 0, 1);
    const auto sum = static_cast<Checksum>(lua_tointeger(state, -1));
    lua_pop(state, 1);
    return sum;
  };
}

}  // namespace

void run_topic(Suite& suite) {
  tain::Heap heap;
  tain::Registry registry;
  std::vector<tain::Ref<Soldier>> soldiers(soldier_count);
  for (tain::Ref<Soldier>& soldier : soldiers) soldier = heap.create<Soldier>();
  const State ours(luaL_newstate(), &lua_close);
  const State theirs(luaL_newstate(), &lua_close);
  if (!tain::lua::open(ours.get(), heap, registry)) return suite.fail("Lua could not be opened");
  ByHand::install(theirs.get());
  give_soldiers(ours.get(), [&](std::size_t i) { tain::lua::push(ours.get(), soldiers[i]).value(); });
  give_soldiers(theirs.get(), [&](std::size_t i) { ByHand::push(theirs.get(), soldiers[i].get()); });

  const auto reset = [&] {
    for (const tain::Ref<Soldier> soldier : soldiers) {
      soldier->health = 1;
      soldier->armour = 2;
      soldier->morale = 3;
      soldier->speed = soldier->accuracy = 4;
    }
  };
  const auto digest = [&] {
    Checksum sum = 0;
    for (const tain::Ref<Soldier> s : soldiers)
      sum += static_cast<Checksum>(s->health + s->morale) + static_cast<Checksum>(s->speed + s->accuracy);
    return sum;
  };
  // `each` is what one soldier adds to the sum and the digest.
  const auto row = [&](const char* id, const char* title, const std::string& body, Checksum each) {
    race(suite, {.id = id,
                 .title = title,
                 .operations = 4 * soldier_count,
                 .expected = each * soldier_count,
                 .reset = reset,
                 .contenders = {{"by hand", script(theirs.get(), body), digest},
                                {"Tain", script(ours.get(), body), digest}},
                 .targets = {at_most("Tain", 1.25, {"by hand"})}});
  };
  row("get", "a script reads a property", "sum = sum + s.health + s.morale + s.speed + s.accuracy", 12 + 12);
  row("set", "a script writes a property", "s.health = 10 s.morale = 20 s.speed = 30.0 s.accuracy = 40.0",
      100);
  row("call", "a script calls int damage(int, bool)",
      "sum = sum + s:damage(3, true) + s:damage(4, false) + s:damage(5, true) + s:damage(6, false)", 18 + 15);
}

}  // namespace bench

#include "lua/game.hpp"

namespace lua_calls_test {

using namespace lua_game;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;
using LuaCalls = LuaGame;
using LuaEvents = LuaGame;

TEST_F(LuaCalls, TakesDefaults) {
  EXPECT_EQ(run("return e:damage(10), e:damage(10, true), e:damage(1, nil), e:damage(2.0)"), "90 70 69 67");
}

TEST_F(LuaCalls, BadArgumentsCallNothing) {
  EXPECT_TRUE(refuses("e:damage()", "it takes 1 to 2 arguments, not 0"));
  EXPECT_TRUE(refuses("e:damage(1, true, 3)", "not 3"));
  EXPECT_TRUE(
      refuses("e:damage(1, 1)", "lua_game::Enemy.damage, argument 2 (critical): expected true or false"));
  EXPECT_TRUE(refuses("e:damage(1 << 40)", "out of the range"));
  EXPECT_TRUE(refuses("e.damage(5)", "call it with a colon"));
  EXPECT_TRUE(
      refuses("tain.type('Enemy').damage(5)", "expected its object as the first argument, but found 5"));
  EXPECT_TRUE(refuses("e.damage(io.stdout, 5)", "call it with a colon"));
  EXPECT_TRUE(refuses("e.damage(e.position, 5)", "corpus::Vec3 has no property \"damage\""));
  other->idol = heap.create<Enemy>();
  EXPECT_TRUE(refuses("o.idol:damage(5)", "the object is const"));
  EXPECT_TRUE(refuses("e:taunt()", "cannot send a remote call"));
  EXPECT_TRUE(refuses("e:changed()", "has no property \"changed\""));
  EXPECT_EQ(enemy->health, 100);
}

TEST_F(LuaCalls, ChoosesTheOverloadThatFitsBest) {
  EXPECT_EQ(run("return e:which(1), e:which(1.0), e:which('hunter'), e:which({x = 1}), e:which({count = 1}), "
                "e:which(e.items[1]), e:which(o), e:which(tain.new('Actor'))"),
            "int float text vector item item enemy actor");
  EXPECT_TRUE(refuses("e:which({})", "fit both"));
  EXPECT_TRUE(refuses("e:which(true)", "fit no overload"));
}

TEST_F(LuaCalls, OutParametersFollowTheResult) {
  EXPECT_EQ(run("return e:split(8)"), "true 4 corpus::Vec3 {x=0, y=0, z=1.5}");
  EXPECT_EQ(run("return e:split(7, 10, {x = 1})"), "false 13 corpus::Vec3 {x=1, y=0, z=1.5}");
  EXPECT_EQ(run("e:split(0, nil, o.position) return e:lift(o.position), e:lift(nil), "
                "tain.type('Enemy').lift(o.position)"),
            "true false true");
  EXPECT_EQ(other->position, (Vec3{0, 2, 1.5F}));
  EXPECT_EQ(other->changes, 3);
  EXPECT_TRUE(refuses("e:lift({})", "expected a corpus::Vec3"));
}

TEST_F(LuaCalls, AReturnedPointerIsAPartAnObjectOrAReadOnlyCopy) {
  EXPECT_EQ(run("held = e:item(1) e.target = o return held.name, e:item(5), e:rival() == o, o:rival()"),
            "torch nil true nil");
  enemy->items.resize(1000);
  EXPECT_EQ(run("held.count = 8"), "");
  EXPECT_EQ(enemy->items[1].count, 8);
  EXPECT_TRUE(refuses("e:secret().force = 1", "only a copy"));
  EXPECT_EQ(run("e.grudges[o] = {} e:grudge().count = 5 e:latest().force = 6"), "");
  EXPECT_EQ(enemy->grudges.at(other).count, 5);
  EXPECT_EQ(enemy->last.force, 6);
}

TEST_F(LuaCalls, ValuesGoInAndOut) {
  EXPECT_EQ(run("local stock = e:stock() stock[1].count = 9 return type(stock), #stock, e.items[1].count, "
                "e:strike():doubled()"),
            "table 2 2 6");
  EXPECT_EQ(run("e:wear(tain.new('Circle', {radius = 3})) return e:buy('rope')"), "2");
  EXPECT_EQ(enemy->shape->identity(), (std::pair<std::string_view, double>("circle", 3)));
  EXPECT_TRUE(refuses("e:buy('sword')", "sold out: sword"));
}

#if defined(__cpp_exceptions)
TEST_F(LuaCalls, AnExceptionBecomesALuaError) {
  EXPECT_TRUE(refuses("e:crash(1)", "the game threw"));
  EXPECT_TRUE(refuses("e:crash(1.0)", "the game threw"));
  EXPECT_EQ(run("return e:crash(0)"), "0");
}
#endif

TEST_F(LuaEvents, RunTheNearestHandlerOrElseTheFunction) {
  const auto hit = [](Ref<Enemy> object) { return tain::call<int>(*object, "on_hit", 10).value_or(-1); };
  EXPECT_EQ(hit(enemy), 10);
  EXPECT_EQ(run("Actor = tain.type('Actor') function Actor:on_hit(amount) return amount + self.health end"),
            "");
  EXPECT_EQ(hit(enemy), 110);
  EXPECT_EQ(run("Enemy = tain.type('Enemy') function Enemy:on_hit(amount) return Enemy.on_hit(self, amount) "
                "// 2 end "
                "function o:on_hit(amount) return 1 end return e:on_hit(8), e:hurt(8), e.health"),
            "4 4 96");
  EXPECT_EQ(hit(enemy), 5);
  EXPECT_EQ(hit(other), 1);
  const tain::Function* const handle = tain::type_of<Actor>().find_function("on_hit");
  EXPECT_EQ(handle->call<int>(*other, 10).value(), 1);
  EXPECT_EQ(other->on_hit(10), 10);
  EXPECT_EQ(run("o.on_hit = nil Enemy.on_hit = nil"), "");
  EXPECT_EQ(hit(other), 110);
  close();
  EXPECT_EQ(hit(other), 10);
}

TEST_F(LuaEvents, OnlyAnEventTakesAHandler) {
  EXPECT_TRUE(refuses("function e:damage() end", "only a script_event"));
  EXPECT_TRUE(refuses("local E = tain.type('Enemy') function E:on_hitt() end", "did you mean \"on_hit\"?"));
  EXPECT_TRUE(refuses("function e:on_hitt() end", "did you mean \"on_hit\"?"));
  EXPECT_TRUE(refuses("tain.type('Enemy').on_hit = 5", "a function or nil"));
  EXPECT_TRUE(refuses("function e.last:felt() end", "set it on the class"));
}

TEST_F(LuaEvents, AHandlersErrorIsTheCallsError) {
  EXPECT_EQ(run("function e:on_hit()\nreturn self.helth end"), "");
  EXPECT_TRUE(fails(tain::call<int>(*enemy, "on_hit", 1), ErrorCode::script,
                    "lua_game::Enemy.on_hit: test:2: lua_game::Enemy has no property \"helth\""));
  EXPECT_EQ(run("function e:on_hit() end"), "");
  EXPECT_TRUE(fails(tain::call<int>(*enemy, "on_hit", 1), ErrorCode::wrong_type,
                    "the handler's result: expected an integer"));
  EXPECT_TRUE(refuses(
      "function e:on_hit() error(setmetatable({}, {__tostring = function() return 'odd' end})) end e:hurt(1)",
      "odd"));
  EXPECT_TRUE(
      refuses("function e:on_hit(amount) return self:hurt(amount) end e:hurt(1)", "nested deeper than 50"));
  EXPECT_TRUE(refuses("function e:on_hit() coroutine.yield() end coroutine.wrap(function() e:hurt(1) end)()",
                      "yield"));
  EXPECT_EQ(run("function e:on_hit() return 3 end return coroutine.wrap(function() return e:hurt(1) end)()"),
            "3");
  EXPECT_EQ(enemy->health, 97);
  EXPECT_EQ(lua_gettop(lua), 0);
}

TEST_F(LuaEvents, AHandlerChangesOutParametersButCannotKeepThem) {
  EXPECT_EQ(run("function e:aim(with, at, shots) kept, lent = with, at at.x = with.count return true, nil, "
                "shots + 1 end"),
            "");
  Vec3 at{0, 1, 0};
  int shots = 2;
  EXPECT_TRUE(tain::call<bool>(*enemy, "aim", Item{"bow", 6}, at, shots).value());
  EXPECT_EQ(at, (Vec3{6, 1, 0}));
  EXPECT_EQ(shots, 3);
  EXPECT_EQ(run("return kept.name, tain.is_alive(lent)"), "bow false");
  EXPECT_TRUE(refuses("return lent.x", "only lent"));
  EXPECT_EQ(run("return e:aim({count = 4}, o.position, 1)"), "true corpus::Vec3 {x=4, y=0, z=0} 2");
}

TEST_F(LuaEvents, AnObjectOutsideTheHeapIsGivenItsState) {
  EXPECT_EQ(run("local Hit = tain.type('Hit') function Hit:felt(level) self.force = level return 0 end"), "");
  Hit hit;
  EXPECT_EQ(tain::lua::call<int>(lua, hit, "felt", 4).value(), 0);
  EXPECT_EQ(hit.force, 4);
  EXPECT_EQ(run("return e.parry:felt(5), e.parry.force"), "0 5");
}

struct Blow {
  TAIN_CLASS(Blow, renamed_from("lua_game::Hit"))
  TAIN_MEMBER(felt, script_event) int felt(int level) { return level; }
};

TEST_F(LuaEvents, AHandlerFollowsAClassThatIsRenamed) {
  EXPECT_EQ(run("local Hit = tain.type('Hit') function Hit:felt() return 9 end"), "");
  Blow blow;
  EXPECT_EQ(tain::lua::call<int>(lua, blow, "felt", 4).value(), 9);
  // As after a reload.
  registry = tain::Registry();
  ASSERT_TRUE(registry.add<Blow>());
  EXPECT_EQ(run("tain.type('Blow').felt = nil"), "");
  EXPECT_EQ(tain::lua::call<int>(lua, blow, "felt", 4).value(), 4);
}

TEST(LuaDefinitions, DescribeEveryTypeWithItsTooltips) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Enemy>());
  const std::string text = tain::lua::definitions(registry);
  for (const char* const part : {
           "---@meta tain\n",
           "--- Wants you gone\n---@class (partial) lua_game.Enemy : ",
           "lua_game.Enemy : lua_game.Enemy-members, lua_game.Actor\n",
           "\n\n---@class lua_game.Enemy-members\n---@field name string\n",
           "---@class tain\ntain = {}\n",
           "--- Dead at 0\n--- From 0 to 100.\n---@field health integer\n",
           "--- Read-only.\n---@field id integer\n",
           "---@field items corpus.Item[]\n",
           "---@field grudges table<(lua_game.Enemy|nil), corpus.Item>\n",
           "---@field idol (lua_game.Enemy|nil)\n",
           "--- Hurts it\n---@field damage fun(",
           "damage fun(self: lua_game.Enemy, amount: integer, critical?: boolean): integer\n",
           "total: integer, half?: integer, at?: corpus.Vec3): boolean, integer, corpus.Vec3\n",
           "---@field lift fun(self: lua_game.Enemy, ",
           "): boolean, corpus.Vec3|nil, integer|nil\n",
           "---@field tags (table<string, boolean>|string[])\n",
           "---@alias lua_game.Temper\n---| \"idle\"\n--- Follows you\n---| \"hunter\"\n",
           "---@overload fun(type: \"lua_game::Enemy\"|\"Enemy\", values?: lua_game.Enemy): lua_game.Enemy\n",
       })
    EXPECT_TRUE(text.contains(part)) << part;
  EXPECT_FALSE(text.contains("taunt"));
}

struct Awkward {
  TAIN_CLASS(Awkward, named("table"), tooltip("one\rerror('ran')\n@deprecated"))
  TAIN_MEMBER(end, editable) int end = 0;
  TAIN_MEMBER(odd, editable, named("a \"b\"")) int odd = 0;
};

TEST(LuaDefinitions, KeepUsersTextAsText) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Awkward>());
  const std::string text = tain::lua::definitions(registry);
  EXPECT_TRUE(
      text.contains("--- one error('ran')\n--- \\@deprecated\n---@class (partial) table_ : table_-members\n\n"
                    "---@class table_-members\n---@field [\"end\"] integer\n"
                    "---@field [\"a \\034b\\034\"] integer\n"))
      << text;
  EXPECT_TRUE(lua_state::State().run(text).starts_with("table: "));
}

}  // namespace lua_calls_test

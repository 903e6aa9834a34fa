#include "lua/game.hpp"

namespace lua_values_test {

using namespace lua_game;
using LuaValues = LuaGame;

TEST_F(LuaValues, ReadsEveryPropertyAndWritesEditableOnes) {
  EXPECT_EQ(run("return e.name, e.health, e.speed, e.id, e.position.x, e.target, e.shape"),
            "actor 100 1.5 7 0.0 nil nil");
  EXPECT_EQ(run("e.name = 'a\\0b' e.health = 61.0 e.speed = 2 e.position.y = 0.25 e.target = o"), "");
  EXPECT_EQ(enemy->name, std::string("a\0b", 3));
  EXPECT_EQ(enemy->health, 61);
  EXPECT_EQ(enemy->speed, 2);
  EXPECT_EQ(enemy->position, (Vec3{0, 0.25F, 0}));
  EXPECT_EQ(enemy->target, other.ref());
  EXPECT_EQ(run("e.target.health = 5 return rawequal(e.target, o), ({[o] = 1})[e.target], e == o"),
            "true 1 false");
  EXPECT_EQ(other->health, 5);
}

TEST_F(LuaValues, ARefusedWriteChangesNothing) {
  EXPECT_TRUE(refuses("e.id = 1", "lua_game::Enemy.id is not editable"));
  EXPECT_TRUE(refuses("e.home.force = 1", "lua_game::Enemy.home is not editable"));
  EXPECT_TRUE(refuses("e.last.serial = 1", "last.serial is read-only"));
  EXPECT_TRUE(refuses("e.last = {force = 1, serial = 1}", "last.serial is read-only"));
  EXPECT_TRUE(refuses("e.health = 101", "Enemy.health: 101 is outside its bounds, 0 to 100"));
  EXPECT_TRUE(refuses("e.last.force = -1", "outside its bounds"));
  EXPECT_TRUE(refuses("e.health = 1.5", "is not an integer"));
  EXPECT_TRUE(refuses("e.health = '5'", "expected an integer, but found \"5\""));
  EXPECT_TRUE(refuses("e.health = nil", "found nil"));
  EXPECT_TRUE(refuses("e.level = 256", "out of the range 0 to 255"));
  EXPECT_TRUE(refuses("e.speed = 1e300", "32-bit float"));
  EXPECT_TRUE(refuses("e.name = 5", "expected a string"));
  EXPECT_TRUE(refuses("e.target = tain.new('Actor')", "found a lua_game::Actor"));
  EXPECT_TRUE(refuses("e.position = {x = 1, y = 'up'}", "Enemy.position.y: expected a number"));
  enemy->idol = heap.create<Enemy>();
  EXPECT_TRUE(refuses("e.idol.health = 1", "the object is const"));
  EXPECT_TRUE(refuses("e.target = e.idol", "is const"));
  EXPECT_EQ(run("return e.id, e.health, e.level, e.speed, e.name, e.position.x, e.last.force, e.idol.health"),
            "7 100 1 1.5 actor 0.0 0 100");
  EXPECT_EQ(enemy->changes, 0);
}

TEST_F(LuaValues, WritesRunSettersAndHooksOnceForEachChange) {
  EXPECT_EQ(run("e.level = 2 e.level = 2 e.position.x = 1 e.position = {y = 2, z = 3} e.loot.coin = 1"), "");
  EXPECT_EQ(enemy->changes, 4);
  EXPECT_EQ(run("e.last:boost() return e.last:doubled()"), "2");
  EXPECT_EQ(enemy->changes, 5);
  EXPECT_EQ(run("e.parry.force = 4 e.parry:boost()"), "");
  EXPECT_EQ(enemy->hidden.force, 5);
  EXPECT_TRUE(refuses("e.home:boost()", "const"));
}

TEST_F(LuaValues, AnErrorGivesTheLineTheTypeThePropertyAndASuggestion) {
  EXPECT_EQ(run("local x = 1\n\nreturn e.helth"),
            "ERROR test:3: lua_game::Enemy has no property \"helth\"; did you mean \"health\"?");
  EXPECT_EQ(run("\ne.items[2].cuont = 1"),
            "ERROR test:2: lua_game::Enemy.items[2] is a corpus::Item, which has no property \"cuont\"; did "
            "you mean "
            "\"count\"?");
  EXPECT_EQ(run("\n\ntable.insert(e.scores, 10)"),
            "ERROR test:3: lua_game::Enemy.scores[1]: 10 is outside its bounds, 0 to 9");
  EXPECT_TRUE(refuses("e:damge(1)", "did you mean \"damage\"?"));
  EXPECT_TRUE(refuses("return tain.type('Enemy').health", "only its objects have the property \"health\""));
  EXPECT_TRUE(refuses("tain.type('Enemy').health = 1", "only its objects"));
  EXPECT_EQ(run("tain.type('Enemy').tount()"), "ERROR test:1: lua_game::Enemy has no function \"tount\"");
  EXPECT_TRUE(refuses("e.last = {forse = 1}", "did you mean \"force\"?"));
  EXPECT_TRUE(refuses("e.temper = 'huntr'", "did you mean \"hunter\"?"));
  EXPECT_TRUE(refuses("tain.new('Enemi')", "did you mean \"lua_game::Enemy\"?"));
  EXPECT_TRUE(refuses("e.name = '%s%n' e[e.name] = 1", "has no property \"%s%n\""));
}

TEST_F(LuaValues, EnumsGoByName) {
  EXPECT_EQ(run("local T = tain.type('Temper') e.temper = T.hunter return e.temper, e.temper == T.hunter"),
            "hunter true");
  EXPECT_EQ(enemy->temper, Temper::hunter);
  EXPECT_TRUE(refuses("return tain.type('Temper').hunted", "did you mean \"hunter\"?"));
  EXPECT_TRUE(refuses("e.temper = 2", "is not a value of lua_game::Temper"));
  EXPECT_EQ(run("e.layers = 'air | water' return e.layers"), "water|air");
  EXPECT_EQ(
      run("return tain.has_flags('Layers', e.layers, 'air'), tain.has_flags('Layers', e.layers, 'surface')"),
      "true false");
  EXPECT_EQ(run("local all = '' for name in pairs(tain.type('Temper')) do all = all .. name end return all"),
            "idlehunter");
}

TEST_F(LuaValues, ATableIsAssignedToAStruct) {
  EXPECT_EQ(run("e.position = {1, 2, 3} e.position = {y = 5} o.position = e.position "
                "return tain.equal(o.position, e.position)"),
            "true");
  EXPECT_EQ(other->position, (Vec3{1, 5, 3}));
  EXPECT_TRUE(refuses("e.position = {1, 2}", "has 3 properties"));
  EXPECT_EQ(run("e.shape = {['$type'] = 'Circle', radius = 2} e.shape = {at = {x = 1}} "
                "return tain.type_of(e.shape), e.shape.radius, e.shape.at.x"),
            "corpus::Circle 2.0 1.0");
  EXPECT_TRUE(refuses("e.shape = {['$type'] = 'Enemy'}", "cannot be used as corpus::Shape"));
  EXPECT_EQ(run("e.shape = tain.new('Square', {side = 4}) return e.shape.side"), "4");
}

TEST_F(LuaValues, CreatesRegisteredTypesAndTestsThem) {
  EXPECT_EQ(run("made = tain.new('lua_game::Enemy', {health = 9}) e.target = made "
                "return made.health, tain.is_a(made, 'Actor'), made:is_a(tain.type('Circle')), "
                "tain.is_a(nil, 'Actor')"),
            "9 true false false");
  EXPECT_EQ(enemy->target->health, 9);
  EXPECT_EQ(heap.size(), 3U);
  EXPECT_EQ(
      run("local hit = tain.new('Hit') hit:boost() e.last = hit hit:boost() return hit.force, e.last.force"),
      "2 1");
  EXPECT_TRUE(refuses("tain.new('Enemy', {health = 500})", "bounds"));
  EXPECT_TRUE(refuses("tain.new('Shape')", "cannot be created"));
  EXPECT_EQ(heap.size(), 3U);
  EXPECT_EQ(run("local twin = tain.clone(made) twin.health = 1 return made.health, twin == made, "
                "tain.type_of(twin) == tain.type('Enemy')"),
            "9 false true");
}

TEST_F(LuaValues, PrintsAnyObject) {
  EXPECT_EQ(run("return e.position, e.items, tain.type('Item')"),
            R"(corpus::Vec3 {x=0, y=0, z=0} [{name="rope", count=2}, {name="torch", count=3}] corpus::Item)");
  EXPECT_TRUE(run("e.target = e return e").starts_with(R"(lua_game::Enemy {name="actor", health=100,)"));
  heap.destroy(other);
  EXPECT_EQ(run("return o"), "<this lua_game::Enemy has been destroyed>");
}

TEST_F(LuaValues, ListsWorkWithLuasOwnFunctions) {
  EXPECT_EQ(run("return #e.items, e.items[1].name, e.items[2.0].count, e.items[0], e.items[3]"),
            "2 rope 3 nil nil");
  EXPECT_EQ(run("e.items[#e.items + 1] = {name = 'axe'} table.insert(e.items, 1, {name = 'zinc', count = 9}) "
                "local gone = table.remove(e.items, 2) "
                "table.sort(e.items, function(a, b) return a.name < b.name end) return gone.name"),
            "rope");
  EXPECT_EQ(enemy->items, (std::vector<Item>{{"axe", 1}, {"torch", 3}, {"zinc", 9}}));
  EXPECT_EQ(run("local all = '' for i, item in ipairs(e.items) do item.count = i all = all .. item.name end "
                "for i, item in pairs(e.items) do all = all .. item.count end return all"),
            "axetorchzinc123");
  EXPECT_EQ(run("e.scores = {3, 1, 2} table.sort(e.scores) table.remove(e.scores) table.remove(o.scores) "
                "return table.concat(e.scores, ',')"),
            "1,2");
  EXPECT_TRUE(refuses("e.items[9] = {}", "Enemy.items has no element 9; its size is 3"));
  EXPECT_TRUE(refuses("e.items[1] = nil", "found nil"));
  EXPECT_TRUE(refuses("e.scores = {1, nil, 3}", "scores[2]: expected an integer"));
  EXPECT_TRUE(refuses("e.scores = {1, n = 1}", "has the key \"n\""));
  EXPECT_EQ(run("e.friends = {o, nil, e} local at = '' for i in pairs(e.friends) do at = at .. i end return "
                "#e.friends, at"),
            "3 13");
}

TEST_F(LuaValues, ATableThatBecomesAnElementTakesNothingFromTheOldOne) {
  EXPECT_EQ(run("table.insert(e.items, 1, {name = 'axe'}) e.grudges[o] = {count = 7} e.grudges[o] = {name = "
                "'new'}"),
            "");
  EXPECT_EQ(enemy->items, (std::vector<Item>{{"axe", 1}, {"rope", 2}, {"torch", 3}}));
  EXPECT_EQ(enemy->grudges.at(other), (Item{"new", 1}));
}

TEST_F(LuaValues, TableMoveAndUnpackKeepEveryValue) {
  EXPECT_EQ(run("local first, second = table.unpack(e.items) table.move(e.items, 1, 2, 2) "
                "table.move(e.items, 1, 3, 1, o.items) return first.name, second.name"),
            "rope torch");
  EXPECT_EQ(other->items, (std::vector<Item>{{"rope", 2}, {"rope", 2}, {"torch", 3}}));
}

TEST_F(LuaValues, ADampedFloatReachesZero) {
  EXPECT_EQ(run("for _ = 1, 200 do e.speed = e.speed * 0.4 end return e.speed"), "0.0");
}

TEST_F(LuaValues, AClassIsAKeyOfATable) {
  EXPECT_EQ(
      run("local sound = {[tain.type('Enemy')] = 'growl'} collectgarbage() return sound[tain.type_of(e)]"),
      "growl");
}

TEST_F(LuaValues, SortingManyStructsLosesNone) {
  enemy->hits.resize(300);
  for (int i = 0; Hit& hit : enemy->hits) hit.serial = i++ * 77 % 300;
  EXPECT_EQ(run("table.sort(e.hits, function(a, b) return a.serial < b.serial end)"), "");
  for (int i = 0; const Hit& hit : enemy->hits) ASSERT_EQ(hit.serial, i++);
}

TEST_F(LuaValues, APartThatIsReplacedKeepsItsOldValueAsATableWould) {
  EXPECT_EQ(run("e.position.x = 1 o.position.x = 2 e.position, o.position = o.position, e.position "
                "return e.position.x, o.position.x"),
            "2.0 1.0");
  EXPECT_EQ(
      run("held = e.position held.y = 3 e.position = held held.z = 4 e.position = {0, 0, 0} return held"),
      "corpus::Vec3 {x=2, y=3, z=4}");
  EXPECT_TRUE(refuses("held.x = 5", "old value"));
  EXPECT_EQ(run("local own = tain.clone(held) own.x = 5 return own.x, e.position.x"), "5.0 0.0");
}

TEST_F(LuaValues, MapsAndSetsAreIndexedByKey) {
  EXPECT_EQ(run("e.loot = {coin = 3, gem = 1} e.loot['iron ore'] = 2 e.loot.gem = nil e.loot.none = nil "
                "return #e.loot, e.loot.coin, e.loot.gem"),
            "2 3 nil");
  EXPECT_EQ(enemy->loot, (std::map<std::string, int>{{"coin", 3}, {"iron ore", 2}}));
  EXPECT_EQ(run("local all = '' for key, count in pairs(e.loot) do all = all .. key .. count e.loot['iron "
                "ore'] = nil end return all"),
            "coin3");
  EXPECT_EQ(run("e.tags = {'b', 'a'} e.tags.c = true e.tags.a = nil local all = '' "
                "for tag in pairs(e.tags) do all = all .. tag end return all, e.tags.b, e.tags.a"),
            "bc true nil");
  EXPECT_EQ(run("e.grudges[o] = {name = 'theft'} e.grudges[o].count = 4 for who, why in pairs(e.grudges) do "
                "return who == o, why.count end"),
            "true 4");
  EXPECT_EQ(enemy->grudges.at(other), (Item{"theft", 4}));
  EXPECT_TRUE(refuses("e.loot[1] = 1", "expected a string, but found 1 (as a key)"));
  EXPECT_EQ(run("local all = '' for tag in pairs(e.tags) do all = all .. tag e.tags.c = nil end return all"),
            "b");
}

TEST_F(LuaValues, EveryKindGoesToLuaAndComesBack) {
  const corpus::Everything full = corpus::full();
  corpus::Everything copy;
  const tain::lua::Loan from(full);
  const tain::lua::Loan to(copy);
  give("from", from);
  give("to", to);
  // Plain tables all the way down, so that nothing is copied by C++ alone.
  EXPECT_EQ(run(R"(
    local function plain(value)
      if type(value) == 'userdata' then value = tain.clone(value) end
      if type(value) ~= 'userdata' and type(value) ~= 'table' then return value end
      local made = {['$type'] = tain.is_a(value, 'Shape') and tostring(tain.type_of(value)) or nil}
      for key, part in pairs(value) do made[plain(key)] = plain(part) end
      return made
    end
    for name, value in pairs(from) do to[name] = plain(value) end
    to.choices.emptied = nil
    table.insert(to.pointers.shapes, nil))"),
            "");
  // Lua has only one nil.
  EXPECT_FALSE(copy.choices.inner_empty);
  copy.choices.inner_empty.emplace();
  EXPECT_TRUE(copy == full) << tain::details(copy);

  EXPECT_EQ(
      run("return from.scalars.u64, from.scalars.i64, from.scalars.era, from.adapted.guid, "
          "from.choices.tuple[3].name, "
          "from.maps.by_tile[{column = 2, row = -3}], from.maps.slots[-1].name, from.unaddressed.grid[2][2]"),
      "18446744073709551615 -9223372036854775807 last 0123456789abcdef gem well ring -4");
  EXPECT_EQ(run("to.unaddressed.bits[2] = true to.unaddressed.packed.length = 1 to.choices.choice.x = 8 "
                "to.lists.links[3] = 8"),
            "");
  EXPECT_EQ(copy.unaddressed.bits, (std::vector<bool>{true, true, true}));
  EXPECT_EQ(+copy.unaddressed.packed.length, 1U);
  EXPECT_EQ(std::get<Vec3>(copy.choices.choice).x, 8);
  EXPECT_EQ(copy.lists.links, (std::forward_list<int>{6, 7, 8}));
  EXPECT_TRUE(refuses("to.scalars.u64 = -1", "out of the range"));
  EXPECT_TRUE(refuses("to.scalars.u64 = from.scalars.u64 // 2", "too large to be exact"));
  EXPECT_TRUE(refuses("to.unaddressed.small = 8", "bit-field"));
  EXPECT_TRUE(refuses("to.unaddressed.row[4] = 1", "its size is 3"));
  EXPECT_TRUE(refuses("to.adapted.guid = 'x'", "16 hexadecimal digits"));
  EXPECT_TRUE(refuses("to.choices.choice = true", "fits no alternative"));
  EXPECT_TRUE(refuses("return to.maps.repeats[1]", "multimap"));
  EXPECT_TRUE(refuses("from.health = 1", "const"));
}

struct Knot {
  TAIN_CLASS(Knot, editable)
  TAIN_MEMBER(knots, editable) std::vector<Knot> knots;
};

TEST_F(LuaValues, ATablePastALimitIsRefused) {
  Knot knot;
  const tain::lua::Loan loan(knot);
  give("knot", loan);
  EXPECT_TRUE(refuses("local t = {} t.knots = {t} knot.knots = {t}", "contains itself"));
  EXPECT_TRUE(refuses("e.friends = {[1 << 40] = o}", "number them from 1"));
  EXPECT_TRUE(
      refuses("local t = {} for i = 1, 4000000 do t[i] = t end knot.knots = {{knots = t}}", "more than"));
  EXPECT_TRUE(knot.knots.empty());
}

TEST_F(LuaValues, APartPastTheLimitIsRefused) {
  Knot knot;
  Knot* last = &knot;
  for (int i = 0; i < 101; ++i) last = &last->knots.emplace_back();
  const tain::lua::Loan loan(knot);
  give("knot", loan);
  EXPECT_EQ(run("for _ = 1, 100 do knot = knot.knots[1] end knot.knots = {}"), "");
  EXPECT_TRUE(refuses("return #knot.knots", "more than 200 levels"));
}

TEST_F(LuaValues, ATableThatOnlyPretendsToHaveElementsIsRefused) {
  EXPECT_TRUE(refuses("e.items = setmetatable({}, {__index = {{}}, __len = function() return 1 end})",
                      "only through a metatable"));
  EXPECT_EQ(enemy->items.size(), 2U);
  EXPECT_EQ(run("e.items = setmetatable({}, {__index = table}) return #e.items"), "0");
}

TEST_F(LuaValues, TheHostPushesAndGetsValues) {
  give("names", std::vector<std::string>{"a", "b"});
  EXPECT_EQ(run("list = {{name = names[2], count = 5}} return type(names)"), "table");
  lua_getglobal(lua, "list");
  lua_getglobal(lua, "e");
  EXPECT_EQ(tain::lua::get<std::vector<Item>>(lua, -2).value(), (std::vector<Item>{{"b", 5}}));
  EXPECT_EQ(tain::lua::get<Ref<Actor>>(lua, -1).value(), enemy.ref());
  EXPECT_TRUE(
      outcome::fails(tain::lua::get<int>(lua, -1), tain::ErrorCode::wrong_type, "expected an integer"));
  EXPECT_EQ(lua_gettop(lua), 2);
  EXPECT_TRUE(outcome::fails(tain::lua::open(lua, heap, registry), tain::ErrorCode::clash, "twice"));
  EXPECT_TRUE(outcome::fails(tain::lua::push(lua_state::State().lua, 1), tain::ErrorCode::not_found, "open"));
}

struct LuaWatched : LuaGame {
  void SetUp() override {}
};

TEST_F(LuaWatched, TheHostHearsOfEachChangeFirstAndMayRefuseIt) {
  std::vector<int> healths;
  start({.before_change = [&](Ref<tain::Object> object) -> tain::Result<void> {
    if (object == other.ref()) return std::unexpected(tain::Error(tain::ErrorCode::not_editable, "locked"));
    healths.push_back(enemy->health);
    return {};
  }});
  EXPECT_EQ(run("e.health = 50 e:damage(1) e.items[1].count = 1 return e:which(1), e.health"), "int 49");
  EXPECT_EQ(healths, (std::vector<int>{100, 50, 49}));
  EXPECT_TRUE(refuses("o.health = 1", "locked"));
  EXPECT_TRUE(refuses("o:damage(1)", "locked"));
  EXPECT_TRUE(refuses("e:split(1, 1, o.position)", "locked"));
  EXPECT_EQ(other->health, 100);
  EXPECT_EQ(other->position, Vec3{});
}

}  // namespace lua_values_test

#include <chrono>

#include "lua/game.hpp"

namespace lua_lifetime_test {

using namespace lua_game;
using LuaLifetime = LuaGame;

TEST_F(LuaLifetime, AnObjectLivesWhileAScriptHoldsItOrAPartOfIt) {
  EXPECT_EQ(
      run("held = tain.new('Enemy', {name = 'held'}) part = tain.new('Enemy').position tain.new('Enemy')"),
      "");
  collect_both();
  EXPECT_EQ(heap.size(), 4U);
  EXPECT_EQ(run("part.x = 1 return held.name, part.x"), "held 1.0");
  EXPECT_EQ(run("held, part = nil"), "");
  collect_both();
  EXPECT_EQ(heap.size(), 2U);
}

TEST_F(LuaLifetime, AValueThatAScriptOwnsKeepsWhatItRefersTo) {
  enemy->target = heap.create<Enemy>();
  const tain::Weak<Enemy> victim = enemy->target;
  EXPECT_EQ(run("hit = e:strike() e.target = nil"), "");
  collect_both();
  while (!heap.step(std::chrono::nanoseconds{1})) {
  }
  EXPECT_EQ(heap.why_alive(victim), "(script)");
  EXPECT_EQ(run("local health = hit.victim.health hit.victim = nil return health"), "100");
  collect_both();
  EXPECT_FALSE(victim);
}

TEST_F(LuaLifetime, AnObjectThatIsTakenDuringACycleSurvivesIt) {
  for (int steps = 1; steps < 6; ++steps) {
    enemy->target = heap.create<Enemy>();
    for (int i = 0; i < steps; ++i) heap.step(std::chrono::nanoseconds{1});
    EXPECT_EQ(run("hit = e:strike() e.target = nil"), "");
    while (!heap.step(std::chrono::nanoseconds{1})) {
    }
    EXPECT_EQ(run("return hit.victim.health"), "100");
  }
}

TEST_F(LuaLifetime, AnUnreachableObjectThatAScriptIsGivenDuringACycleSurvivesIt) {
  for (int steps = 1; steps < 8; ++steps) {
    const tain::Ref<Enemy> carried = heap.create<Enemy>();
    for (int i = 0; i < steps; ++i) heap.step(std::chrono::nanoseconds{0});
    if (!carried) continue;
    enemy->target = carried;
    // Only the script's own value is left with it.
    EXPECT_EQ(run("hit = e:strike() e.target = nil"), "");
    while (!heap.step(std::chrono::nanoseconds{0})) {
    }
    EXPECT_EQ(run("return hit.victim.health"), "100") << steps;
  }
}

TEST_F(LuaLifetime, AHandlerDoesNotKeepItsObjectAndEndsWithIt) {
  EXPECT_EQ(run("local made, prize = tain.new('Enemy'), tain.new('Actor') function made:on_hit() return "
                "#prize.name end"),
            "");
  for (int i = 0; i < 3; ++i) collect_both();
  EXPECT_EQ(heap.size(), 2U);
}

TEST_F(LuaLifetime, AnObjectsTableLivesAsLongAsTheObject) {
  enemy->target = heap.create<Enemy>();
  EXPECT_EQ(run("tain.data(e.target).prize = tain.new('Actor', {name = 'prize'})"), "");
  for (int i = 0; i < 3; ++i) collect_both();
  EXPECT_EQ(run("return tain.data(e.target).prize.name, tain.data(o).prize"), "prize nil");
  enemy->target = nullptr;
  for (int i = 0; i < 3; ++i) collect_both();
  EXPECT_EQ(heap.size(), 2U);
  EXPECT_TRUE(refuses("tain.data(e.position)", "expected an object of a heap"));
  heap.destroy(other);
  EXPECT_TRUE(refuses("tain.data(o)", "has been destroyed"));
}

TEST_F(LuaLifetime, TheTablesOfDestroyedObjectsEndWithoutACollectionOfTheHeap) {
  EXPECT_EQ(run("all = setmetatable({}, {__mode = 'k'})"), "");
  for (int i = 0; i < 300; ++i) {
    const Ref<Enemy> made = heap.create<Enemy>();
    give("made", made);
    ASSERT_EQ(run("all[tain.data(made)] = true"), "");
    heap.destroy(made);
  }
  EXPECT_EQ(
      run("collectgarbage() local count = 0 for _ in pairs(all) do count = count + 1 end return count < 100"),
      "true");
}

TEST_F(LuaLifetime, ACollectionOfBothFreesCyclesThroughTablesAndHandlers) {
  EXPECT_EQ(run(R"(
    local function pack()
      local a, b = tain.new('Enemy'), tain.new('Enemy')
      a.target = tain.new('Enemy', {health = 5})
      tain.data(a).ally, tain.data(b).ally, tain.data(a.target).master = b, a, a
      function b:on_hit() return tain.data(a.target).master.target.health end
      return a
    end
    pack()
    held, e.target = pack(), pack())"),
            "");
  for (int i = 0; i < 2; ++i) {
    ASSERT_TRUE(outcome::succeeds(tain::lua::collect(lua)));
    EXPECT_EQ(heap.size(), 8U);
    EXPECT_EQ(run("return tain.data(held).ally:on_hit(0), tain.data(e.target).ally:on_hit(0)"), "5 5");
  }
  EXPECT_EQ(run("held, e.target = nil"), "");
  ASSERT_TRUE(outcome::succeeds(tain::lua::collect(lua)));
  EXPECT_EQ(heap.size(), 2U);
}

TEST_F(LuaLifetime, AConstAndAMutableHandleAreOneKey) {
  const Ref<Enemy> idol = heap.create<Enemy>();
  enemy->idol = idol;
  EXPECT_TRUE(refuses("names = {[e.idol] = 'idol'} e.idol.health = 1", "the object is const"));
  enemy->target = idol;
  EXPECT_EQ(run("return names[e.target], tain.data(e.idol) == tain.data(e.target)"), "idol true");
  EXPECT_EQ(run("names = nil collectgarbage() e.idol.health = 1"), "");
}

struct Blob {
  TAIN_CLASS(Blob)
  TAIN_MEMBER(bytes, editable) std::vector<std::uint8_t> bytes;
  TAIN_MEMBER(grow, callable) void grow() {
    bytes.resize(std::size_t{1} << 20U);
    lease = leases;
    if (leases.use_count() > most) most = leases.use_count();
  }
  TAIN_MEMBER(made, callable) static Blob made() {
    Blob blob;
    return blob.grow(), blob;
  }
  std::shared_ptr<int> lease;
  static inline const std::shared_ptr<int> leases = std::make_shared<int>();
  static inline long most = 0;
};

TEST_F(LuaLifetime, LuaCollectsLargeValuesInTime) {
  ASSERT_TRUE(registry.add<Blob>());
  // With this much of its own, Lua would see no reason to collect.
  ASSERT_EQ(run("ballast = string.rep('x', 4 << 20) collectgarbage()"), "");
  for (const char* const code :
       {"for _ = 1, 200 do tain.type('Blob').made() end", "for _ = 1, 200 do tain.new('Blob'):grow() end",
        "collectgarbage('generational') local ring = {} for i = 1, 200 do ring[i % 10] = "
        "tain.type('Blob').made() end"}) {
    Blob::most = 0;
    ASSERT_EQ(run(std::string(code) + " collectgarbage()"), "");
    EXPECT_LT(Blob::most, 90) << code;
  }
  ASSERT_EQ(run("collectgarbage('stop') for _ = 1, 30 do tain.type('Blob').made() end"), "");
  EXPECT_GT(Blob::leases.use_count(), 30);
}

TEST_F(LuaLifetime, TouchingADestroyedObjectIsAnError) {
  EXPECT_EQ(run("position, item, damage = e.position, e.items[1], e.damage o.target = e o.seen = e"), "");
  heap.destroy(enemy);
  const tain::Root<Enemy> in_its_place(heap.create<Enemy>());
  for (const char* const use :
       {"return e.health", "e.health = 1", "damage(e, 1)", "return position.x", "item.count = 1",
        "o.target = e", "o.position = position", "pairs(e)", "o:lift(position)", "e:is_a('Actor')"})
    EXPECT_TRUE(refuses(use, "this lua_game::Enemy has been destroyed")) << use;
  EXPECT_TRUE(refuses("return e.health", "\"health\""));
  EXPECT_EQ(run("return tain.is_alive(e), tain.is_alive(position), tain.is_alive(o), o.target, o.seen"),
            "false false true nil nil");
}

TEST_F(LuaLifetime, AHeldElementFollowsItsListAsItGrowsAndShrinks) {
  EXPECT_EQ(run("item = e.items[2] for i = 1, 500 do table.insert(e.items, {}) end item.count = 30"), "");
  enemy->items.resize(10'000);
  EXPECT_EQ(run("item.name = 'lamp'"), "");
  EXPECT_EQ(enemy->items[1], (Item{"lamp", 30}));
  enemy->items.resize(1);
  EXPECT_TRUE(refuses("return item.name", "Enemy.items has no element 2; its size is 1"));
  EXPECT_TRUE(refuses("item.count = 1", "has no element 2"));
}

TEST_F(LuaLifetime, AHeldPartOfAPointerOrMapIsFoundAnew) {
  EXPECT_EQ(run("e.shape = tain.new('Circle') shape = e.shape at = shape.at e.grudges[o] = {} grudge = "
                "e.grudges[o]"),
            "");
  enemy->shape = tain::make_unique<corpus::Square>();
  EXPECT_EQ(run("return shape.side"), "1");
  enemy->shape.reset();
  enemy->grudges.clear();
  EXPECT_TRUE(refuses("return at.x", "Enemy.shape is now nil"));
  EXPECT_TRUE(refuses("return grudge.name", "has no key"));
}

TEST_F(LuaLifetime, ALoanEnds) {
  {
    std::vector<Item> items{{"key", 1}};
    const tain::lua::Loan loan(items);
    give("items", loan);
    EXPECT_EQ(run("item = items[1] item.count = 2"), "");
    EXPECT_EQ(items[0].count, 2);
  }
  EXPECT_TRUE(refuses("return item.count", "only lent"));
}

TEST(LuaLifetimeOfTheHeap, ItMayEndBeforeTheState) {
  lua_state::State state;
  {
    tain::Registry registry;
    tain::Heap heap;
    ASSERT_TRUE(registry.add<Enemy>());
    ASSERT_TRUE(tain::lua::open(state.lua, heap, registry));
    EXPECT_EQ(state.run("e = tain.new('Enemy') e.target = e hit = e:strike() damage = e.damage"), "");
  }
  for (const char* const use : {"return e.health", "return hit.victim", "damage(e, 1)", "tain.new('Hit')"})
    EXPECT_TRUE(state.refuses(use, "the heap that these scripts work on has ended")) << use;
}

TEST_F(LuaLifetime, AScriptsFinalizerMayUseObjectsWhileTheStateCloses) {
  EXPECT_EQ(
      run("last = setmetatable({}, {__gc = function() e.target = tain.new('Enemy') kept = e:strike() end})"),
      "");
  close();
  ASSERT_TRUE(enemy->target);
  enemy->target = nullptr;
  heap.collect();
  EXPECT_EQ(heap.size(), 2U);
}

TEST_F(LuaLifetime, AFinalizerReachesAnObjectWhoseProxyWasFinalizedFirst) {
  enemy->target = heap.create<Enemy>();
  EXPECT_EQ(run(R"(
    local wrapper = setmetatable({}, {__gc = function(self)
      self.at.x = self.object:damage(1)
      o.seen, escaped = self.object, self.object
      message = select(2, pcall(function() return self.own.force end))
    end})
    wrapper.object, wrapper.at, wrapper.own = e.target, e.target.position, tain.new('Hit'))"),
            "");
  collect_both();
  EXPECT_EQ(enemy->target->position.x, 99);
  EXPECT_EQ(other->seen.lock(), enemy->target);
  EXPECT_TRUE(run("return message").contains("Lua has finalized this value"));
  EXPECT_EQ(run("return escaped == e.target"), "true");
  enemy->target = nullptr;
  collect_both();
  EXPECT_TRUE(refuses("return escaped.health", "has been destroyed"));
}

// LeakSanitizer is what fails this if an error jumps over a destructor.
TEST_F(LuaLifetime, RunningOutOfMemoryAtAnyPointIsOnlyAnError) {
  ASSERT_EQ(run(R"(
    long = string.rep('long enough for the free store ', 3)
    function work()
      local made = tain.new('Enemy', {name = long, items = {{name = long}, {name = long .. 1}}})
      made.items[1], made.items[2] = made.items[2], made.items[1]
      made.loot[long] = 1
      for key in pairs(made.loot) do made.tags[key] = true end
      function made:on_hit(amount) return #tostring(self) - #tostring(self) + #self:stock() end
      local _, message = pcall(function() made.position = {x = long} end)
      assert(message:find('position.x'))
      return made:hurt(1) + select(2, made:split(2)) + made:item(0).count + #made:which(long)
    end)"),
            "");
  std::size_t failures = 0;
  for (int status = LUA_ERRMEM; status != LUA_OK; ++failures) {
    ASSERT_LT(failures, 2000U);
    lua_settop(lua, 0);
    collect_both();
    lua_getglobal(lua, "work");
    allowance = failures;
    status = lua_pcall(lua, 0, 1, 0);
    allowance = SIZE_MAX;
  }
  EXPECT_EQ(lua_tointeger(lua, -1), 8);
  EXPECT_GT(failures, 30U);
  for (int i = 0; i < 3; ++i) collect_both();
  EXPECT_EQ(heap.size(), 2U);
}

}  // namespace lua_lifetime_test

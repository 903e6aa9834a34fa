// A script's write reaches the real object, or is an error.
#include "lua/camp.hpp"

namespace lua_writes_test {

using namespace lua_camp;
using LuaWrites = LuaCamp;

TEST_F(LuaWrites, AReturnedReferenceIsTheProperty) {
  camp->stores["a"];
  camp->hand = tain::make_unique<Lamp>();
  EXPECT_EQ(run("camp:route()[1] = 7 table.insert(camp:route(), 8) camp:all_sacks()[1].count = 4 "
                "camp:all_stores().a.count = 5 camp:the_spare().count = 6 camp:the_hand().count = 7 "
                "camp:all_bits()[2] = true return rawequal(camp:route(), camp.path), other:the_hand()"),
            "true nil");
  EXPECT_EQ(camp->path, (std::vector{7, 2, 8}));
  EXPECT_EQ((std::vector{camp->sacks[0].count, camp->stores["a"].count, camp->spare.value_or(Cell{}).count,
                         camp->hand->count}),
            (std::vector{4, 5, 6, 7}));
  EXPECT_TRUE(camp->bits[1]);
  EXPECT_EQ(camp->changes, 3);
  EXPECT_EQ(tain::call<std::vector<int>>(*camp, "route").value(), camp->path);
}

TEST_F(LuaWrites, WhatCannotBeReachedIsReadOnly) {
  EXPECT_TRUE(refuses("camp:the_secret()[1] = 7", "only a copy"));
  EXPECT_TRUE(refuses("table.insert(camp:the_secret(), 7)", "only a copy"));
  EXPECT_TRUE(refuses("camp:the_locked()[1] = 7", "locked is not editable"));
  EXPECT_TRUE(refuses("for _, trail in pairs(camp.trails) do trail[1] = 7 end", "only a copy"));
  EXPECT_EQ(run("local own = tain.clone(camp:the_secret()) own[2] = 7 return #own, #camp:the_secret()"),
            "2 1");
}

TEST_F(LuaWrites, ReturnedSharedPointersLeadToTheirObjects) {
  fill(camp->shared);
  EXPECT_EQ(run("local held = camp:all_shared()[2] held.count = 9 other.shared[1] = held return held == "
                "camp.shared[2]"),
            "true");
  EXPECT_EQ(camp->shared[1]->count, 9);
  EXPECT_EQ(other->shared.at(0), camp->shared[1]);
}

TEST_F(LuaWrites, AHandlerChangesWhatAnOutParameterHolds) {
  EXPECT_EQ(run("function camp:on_found(cell) cell.count = 4 end"), "");
  std::optional<Cell> cell = Cell{0, 40};
  EXPECT_TRUE(tain::call(*camp, "on_found", cell));
  EXPECT_EQ(counts(std::vector{cell.value_or(Cell{})}), "4");
}

TEST_F(LuaWrites, AComponentThatIsAttachedIsTheRealOne) {
  for (const auto& [attach, place] : std::initializer_list<std::pair<std::string, std::string>>{
           {"other.parts[1] = lamp", "other.parts[1]"},
           {"camp.parts[2] = lamp", "camp.parts[2]"},
           {"table.insert(camp.parts, 1, lamp)", "camp.parts[1]"},
           {"camp.hand = lamp", "camp.hand"},
           {"camp.parts = {{}, lamp}", "camp.parts[2]"},
           {"camp.kit = {kits = {{parts = {lamp}}}}", "camp.kit.kits[1].parts[1]"},
           {"camp:attach(lamp)", "camp.parts[#camp.parts]"},
           {"made = tain.new('Camp', {hand = lamp})", "made.hand"}}) {
    for (const std::string make : {"tain.new('Lamp')", "tain.clone(camp.parts[1])"}) {
      std::string code = "local lamp = ";
      code.append(make).append(" local glow = lamp.glow local names = {[lamp] = 'lamp'} ").append(attach);
      code.append(" lamp.count = 9 glow.count = 8 local real = ").append(place);
      EXPECT_EQ(run(code + " return real.count, real.glow.count, names[real]"), "9 8 lamp") << code;
    }
  }
  EXPECT_EQ(camp->hand->count + camp->kit.kits.at(0).parts.at(0)->glow.count, 17);
  EXPECT_EQ(run("made = nil collectgarbage()"), "");
  heap.collect();
  EXPECT_EQ(heap.size(), 2U);
}

TEST_F(LuaWrites, SoIsAStructThatIsPutIntoAContainer) {
  EXPECT_EQ(run("local a, b, c, d = camp:pack(4), camp:pack(5), camp:pack(6), camp:pack(7) "
                "other.sacks[1] = a table.insert(other.stock, b) other.stores.c = c other.queue = {d} "
                "a.label, b.label, c.label, d.label = 'a', 'b', 'c', 'd'"),
            "");
  EXPECT_EQ(other->sacks.at(0).label + other->stocked.at(0).label + other->stores["c"].label +
                other->queue.at(0).label,
            "abcd");
  EXPECT_EQ(counts(other->sacks) + counts(other->stocked), "45");
}

TEST_F(LuaWrites, AFunctionTakesARemovedComponentWhole) {
  EXPECT_EQ(run("local part = table.remove(camp.parts, 1) other:attach(part) part.glow.count = 2"), "");
  EXPECT_EQ(counts(other->parts), "3");
  EXPECT_EQ(other->parts[0]->glow.count, 2);
}

TEST_F(LuaWrites, WhatIsGivenOutOfReachRefusesWrites) {
  EXPECT_TRUE(refuses("local lamp = tain.new('Lamp') camp:bury(lamp) lamp.count = 1", "given away"));
  EXPECT_TRUE(refuses("local part = table.remove(camp.parts) camp:bury(part) part.count = 1", "given away"));
  EXPECT_EQ(camp->buried->handle, 20);
  EXPECT_EQ(run("lamp = tain.new('Lamp')"), "");
  lua_getglobal(lua, "lamp");
  EXPECT_TRUE(tain::lua::get<std::unique_ptr<Part>>(lua, -1).value());
  EXPECT_TRUE(refuses("lamp.count = 1", "given away"));
}

TEST_F(LuaWrites, AnObjectThatIsInUseCannotBeAttached) {
  EXPECT_TRUE(
      refuses("camp.chosen = tain.new('Lamp') camp.hand = camp.chosen", "give it tain.clone of that"));
  EXPECT_TRUE(refuses("local lamp = tain.new('Lamp') tain.data(lamp).x = 1 camp:attach(lamp)", "has in use"));
  EXPECT_EQ(run("camp.hand = tain.clone(camp.chosen) return camp.hand == camp.chosen"), "false");
}

TEST_F(LuaWrites, ARefusedAttachmentLeavesTheValueWithTheScript) {
  EXPECT_TRUE(refuses("lamp = tain.new('Lamp') camp.parts = {lamp, 5}", "parts[2]"));
  EXPECT_EQ(run("lamp.count = 2 camp.hand = lamp return camp.hand.count"), "2");
}

TEST_F(LuaWrites, AValueThatGoesIntoItselfIsCopied) {
  EXPECT_EQ(run("local kit = tain.new('Kit') kit.kits[1] = kit table.insert(kit.kits[1].kits, kit) kit.kits "
                "= {kit} "
                "return #kit.kits, #kit.kits[1].kits[1].kits[1].kits"),
            "1 1");
}

TEST_F(LuaWrites, PartsCompareByIdentity) {
  camp->cells = {{1, 0}, {1, 0}};
  camp->stocked = {{1, 0}, {1, 0}};
  camp->stores = {{"a", {}}, {"b", {}}};
  EXPECT_EQ(run("local held = camp.cells[2] for i, cell in ipairs(camp.cells) do if cell == held then return "
                "i end end"),
            "2");
  EXPECT_EQ(run("return camp.stock[2] == camp.stock[2], camp.stock[1] == camp.stock[2], camp.stores.a == "
                "camp.stores.b, "
                "camp.path == other.path, tain.equal(camp.path, other.path), tain.equal(camp.cells[1], "
                "camp.spare)"),
            "true false false false true false");
  const tain::lua::Loan loan(camp->cells);
  give("lent", loan);
  EXPECT_EQ(run("return lent[2] == camp.cells[2], lent[1] == camp.cells[2], table.remove(lent) == lent[1]"),
            "true false false");
}

struct Dragon : tain::Object {
  TAIN_CLASS(Dragon)
  TAIN_MEMBER(roar, multicast_rpc) void roar() { ++runs; }
  TAIN_MEMBER(bite, server_rpc, callable) void bite() { ++runs; }
  int runs = 0;
};

TEST_F(LuaWrites, ARemoteFunctionSaysHowToSendIt) {
  ASSERT_TRUE(registry.add<Dragon>());
  const tain::Root<Dragon> dragon{heap.create<Dragon>()};
  give("dragon", dragon.ref());
  EXPECT_TRUE(refuses("dragon:roar()", "Dragon.roar: a script cannot send a remote call"));
  EXPECT_TRUE(refuses("tain.type('Dragon').roar(dragon)", "Dragon.roar: a script cannot send a remote call"));
  EXPECT_EQ(run("dragon:bite()"), "");
  EXPECT_EQ(dragon->runs, 1);
}

TEST_F(LuaWrites, AComponentsDataGoesInItsOwnersTable) {
  EXPECT_TRUE(refuses("tain.data(camp.parts[1])", "a part of another object; use tain.data(owner)[part]"));
  EXPECT_TRUE(refuses("camp.chosen = camp.parts[1]", "found a part of another object"));
  EXPECT_TRUE(refuses("tain.data(camp:pack(1))", "found a value outside the heap"));
  EXPECT_EQ(run("tain.data(camp)[camp.parts[1]] = 'hot' table.insert(camp.parts, 1, {}) collectgarbage() "
                "return tain.data(camp)[camp.parts[2]], tain.data(camp)[camp.parts[1]]"),
            "hot nil");
}

TEST_F(LuaWrites, APlainTableIsCopied) {
  EXPECT_EQ(run("local plain = {count = 4} table.insert(other.sacks, plain) plain.count = 5 "
                "local stored = other.sacks[1] stored.label = 'a' return stored.count, plain.label"),
            "4 nil");
  EXPECT_EQ(other->sacks.at(0).label, "a");
}

}  // namespace lua_writes_test

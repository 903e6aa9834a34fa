// Scripts that follow and set links.
#include <gtest/gtest.h>

#include "lua/state.hpp"
#include "scene/link_fixtures.hpp"

namespace stage::linked {
namespace {

struct LinkScript : testing::Test {
  LinkScript() {
    EXPECT_TRUE(succeeds(registry.add<Rig, Yard>()));
    EXPECT_TRUE(succeeds(tain::lua::open(state.lua, heap, registry)));
    state.give("rig", rig.ref());
  }

  tain::Heap heap;
  tain::Registry registry;
  Root<Rig> rig{make_rig(heap)};
  Ref<Rig> arm = rig->rigs[0];
  lua_state::State state;
};

TEST_F(LinkScript, FollowsLinks) {
  EXPECT_EQ(state.run("return rig.bones[2].parent.name"), "hip");
  EXPECT_EQ(state.run("return rig.grip.name"), "hand");
  EXPECT_EQ(state.run("return rig.rigs[1].leader == rig and rig.leader == nil"), "true");
  state.run("rig.grip.spot.x = 4");
  EXPECT_EQ(arm->bones[1].spot.x, 4);
}

TEST_F(LinkScript, SetsAndClearsLinks) {
  EXPECT_EQ(state.run("rig.grip = rig.bones[1]; rig.leader = rig.rigs[1]; rig.bones[2].parent = nil"), "");
  EXPECT_TRUE(rig->grip == &rig->bones[0] && rig->leader == &*arm && rig->bones[1].parent == nullptr);
  EXPECT_TRUE(state.refuses("rig.grip = rig.bones[1].spot", "grip"));
  EXPECT_TRUE(state.refuses("rig.grip = 3", "grip"));
  EXPECT_TRUE(rig->grip == &rig->bones[0]);
}

TEST_F(LinkScript, LinksFollowAListThatGrows) {
  EXPECT_EQ(state.run("for i = 1, 20 do rig.bones[#rig.bones + 1] = {name = 'rib'} end"), "");
  EXPECT_TRUE(rig->bones[1].parent == &rig->bones[0]);
  EXPECT_TRUE(arm->grip == &rig->bones[1]);
  EXPECT_TRUE(state.refuses("rig.bones[1] = rig.bones[3]", "a link leads to this element"));
}

TEST_F(LinkScript, LinksFollowElementsThatMove) {
  EXPECT_EQ(state.run("table.insert(rig.bones, 1, {name = 'toe'}) "
                      "table.sort(rig.bones, function(a, b) return a.name > b.name end) "
                      "child = rig.rigs[1].grip return child.parent.name"),
            "hip");
  const auto at = [&](std::string_view name) { return &*std::ranges::find(rig->bones, name, &Body::name); };
  const std::string child = state.run("return child.name");
  EXPECT_TRUE(arm->grip == at(child) && at(child)->parent == at("hip"));
  EXPECT_EQ(state.run("for i, bone in ipairs(rig.bones) do if bone == child then table.remove(rig.bones, i) "
                      "break end end "
                      "for _ = 1, 9 do table.insert(rig.bones, 1, {}) end table.insert(rig.bones, child)"),
            "");
  EXPECT_TRUE(arm->grip == nullptr && rig->bones.back().parent == at("hip"));
}

TEST_F(LinkScript, NeverReadsThroughALinkThatLeadsElsewhere) {
  Body stranger;
  rig->grip = &stranger;
  EXPECT_TRUE(state.refuses("return rig.grip", "grip"));
}

}  // namespace
}  // namespace stage::linked

// Pointers to assets in scripts.
#include <gtest/gtest.h>

#include "lua/state.hpp"
#include "support/textures.hpp"

namespace lua_asset_pointer_test {

using namespace textures;
using outcome::succeeds;

class ScriptedAssets : public testing::Test, public Assets {
 protected:
  void open(const tain::Contexts& given) {
    ASSERT_TRUE(succeeds(registry.add<Wall>()));
    ASSERT_TRUE(succeeds(tain::lua::open(state.lua, heap, registry, {.context = given})));
    fill(*wall);
    state.give("wall", wall);
  }

  tain::Registry registry;
  tain::Heap heap;
  tain::Ref<Wall> wall = heap.create<Wall>();
  lua_state::State state;
};

TEST_F(ScriptedAssets, AreTheirNames) {
  open(context);
  EXPECT_EQ(state.run("return wall.albedo, wall.shared, wall.shader, wall.frames[1], wall.uses['grass.png']"),
            "stone.png sand.png 3 grass.png 2");
  EXPECT_EQ(state.run("wall.mask = 'stone.png'; wall.icon = nil; return wall:exchange('grass.png')"),
            "stone.png");
  EXPECT_EQ(wall->mask(), stone);
  EXPECT_EQ(wall->icon, nullptr);
  EXPECT_EQ(wall->albedo, grass);
  EXPECT_EQ(tain::lua::call<Texture*>(state.lua, *wall, "exchange", "stone.png").value(), grass);
  ASSERT_TRUE(succeeds(tain::lua::push(state.lua, wall->shader)));
  EXPECT_EQ(tain::lua::get<Shader*>(state.lua, -1).value(), shaders[3]);

  wall->albedo = &noise;
  EXPECT_TRUE(state.refuses("wall.icon = wall.albedo",
                            "Wall.albedo: what this textures::Texture* points to has no name"));
  EXPECT_EQ(state.run("return tain.clone(wall).gloss"), "0");
  EXPECT_EQ(state.run("wall.albedo = 'stone.png'"), "");
  EXPECT_EQ(wall->albedo, stone);
}

TEST_F(ScriptedAssets, AMissingContextIsAnError) {
  open({});
  EXPECT_TRUE(state.refuses("return wall.shader",
                            "Wall.shader: textures::Shader* needs a context of type textures::Shaders"));
  EXPECT_TRUE(state.refuses("wall.albedo = 'grass.png'", "Wall.albedo: textures::Texture* needs a context"));
  EXPECT_EQ(wall->albedo, stone);
}

}  // namespace lua_asset_pointer_test

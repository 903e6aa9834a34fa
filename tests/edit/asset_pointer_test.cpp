// Pointers to assets in the history and the console.
#include <gtest/gtest.h>

#include <tain/edit.hpp>
#include <tain/json.hpp>

#include "support/textures.hpp"

namespace edit_asset_pointer_test {

using namespace textures;
using outcome::succeeds;

class EditedAssets : public testing::Test, public Assets {
 protected:
  void SetUp() override { ASSERT_TRUE(succeeds(registry.add<Wall>())); }

  tain::ConsoleObjects objects() {
    return {[this](std::string_view name) { return name == "wall" ? tain::View(*wall) : tain::View(); },
            [] { return std::vector<std::string>{"wall"}; }};
  }

  tain::Registry registry;
  tain::Heap heap;
  tain::Root<Wall> wall{heap.create<Wall>()};
  tain::History history{heap, registry, {.context = context}};
};

TEST_F(EditedAssets, UndoLoadsAgainOneThatWasUnloaded) {
  wall->albedo = all["sand.png"];
  ASSERT_TRUE(succeeds(history.set_text(wall, "albedo", "grass.png")));
  all.unload("sand.png");
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(wall->albedo, all["sand.png"]);
  ASSERT_TRUE(succeeds(history.redo()));
  EXPECT_EQ(wall->albedo, grass);
}

TEST_F(EditedAssets, AStepAsksForNoneThatStayed) {
  fill(*wall);
  history.begin("Polish");
  ASSERT_TRUE(succeeds(history.watch(wall)));
  wall->gloss = 3;
  wall->layers[0].weight = 8;
  ASSERT_TRUE(succeeds(history.commit()));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(wall->layers[0].weight, 2);
  EXPECT_EQ(all.loads, 0);
}

TEST_F(EditedAssets, AGestureTellsApartThoseWithOneName) {
  for (const auto& [first, second] : {std::pair(&target, &other_target), std::pair(&noise, &static_noise)}) {
    wall->albedo = first;
    history.clear();
    for (Texture* const texture : {stone, second}) {
      history.begin("Scroll", reinterpret_cast<std::uintptr_t>(first));
      ASSERT_TRUE(succeeds(history.set(wall, "albedo", texture)));
      ASSERT_TRUE(succeeds(history.commit()));
    }
    ASSERT_TRUE(succeeds(history.undo()));
    EXPECT_EQ(wall->albedo, first);
    ASSERT_TRUE(succeeds(history.redo()));
    EXPECT_EQ(wall->albedo, second);
  }
}

TEST_F(EditedAssets, AStepKeepsAnUnnamedSharedOneAlive) {
  const std::weak_ptr<Texture> made = wall->shared = std::make_shared<Texture>();
  ASSERT_TRUE(succeeds(history.set_text(wall, "shared", "stone.png")));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(wall->shared, made.lock());
  EXPECT_NE(wall->shared, nullptr);
  ASSERT_TRUE(succeeds(history.redo()));
  history.clear();
  EXPECT_TRUE(made.expired());
}

TEST_F(EditedAssets, UndoingARevertGivesBackAnUnnamedOverride) {
  fill(*wall);
  const std::string file = tain::json::save(wall, {.context = context}).value();
  const auto load = [&](std::string_view /*name*/, tain::Ref<tain::Object>& root,
                        const tain::LoadOptions& options) { return tain::json::load(root, file, options); };
  tain::Prefabs prefabs(heap, registry, {load, {}}, nullptr, context);
  const tain::Root<Wall> instance(prefabs.instantiate<Wall>("wall").value());
  ASSERT_TRUE(succeeds(history.set(instance, "albedo", &target)));
  ASSERT_TRUE(succeeds(tain::mark_override(instance, "layers[1].texture")));
  history.begin("Revert");
  ASSERT_TRUE(succeeds(history.watch(instance)));
  ASSERT_TRUE(succeeds(prefabs.revert(instance)));
  ASSERT_TRUE(succeeds(history.commit()));
  EXPECT_EQ(instance->albedo, stone);
  ASSERT_TRUE(succeeds(prefabs.reload()));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(instance->albedo, &target);
  EXPECT_EQ(tain::overrides(instance).value().size(), 2U);
  ASSERT_TRUE(succeeds(tain::unpack(instance)));
}

TEST_F(EditedAssets, AHistoryWithoutContextsKeepsThePointers) {
  tain::History bare(heap, registry);
  EXPECT_TRUE(lacks(bare.set_text(wall, "albedo", "stone.png"), "Wall.albedo"));
  wall->shader = shaders[1];
  tain::Console console(registry, objects(), &bare, context);
  ASSERT_TRUE(succeeds(console.run("set wall.shader 2")));
  ASSERT_TRUE(succeeds(bare.undo()));
  EXPECT_EQ(wall->shader, shaders[1]);
}

TEST_F(EditedAssets, TheConsoleNamesThem) {
  tain::Console console(registry, objects(), &history, context);
  ASSERT_TRUE(succeeds(console.run("set wall.shared stone.png")));
  EXPECT_EQ(wall->shared.get(), stone);
  EXPECT_TRUE(outcome::text_of(console.run("get wall.shared")).contains("stone.png"));
  ASSERT_TRUE(succeeds(console.run("call wall.exchange grass.png")));
  EXPECT_TRUE(outcome::text_of(console.run("call wall.exchange stone.png")).contains("grass.png"));
  ASSERT_TRUE(succeeds(console.run("undo")));
  EXPECT_EQ(wall->albedo, grass);

  tain::Console bare(registry, objects());
  EXPECT_TRUE(lacks(bare.run("set wall.albedo stone.png"), "albedo"));
  EXPECT_TRUE(lacks(bare.run("get wall.shared"), "shared"));
}

}  // namespace edit_asset_pointer_test

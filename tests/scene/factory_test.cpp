// as_factory and after_clone, in copies of graphs, patches and prefabs.
#include <tain/json.hpp>
#include <tain/scene.hpp>

#include "support/factory_types.hpp"
#include "support/outcome.hpp"

namespace scene_factory_test {

using namespace factory_types;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;
using tain::Ref;

TEST(FactoryGraph, AfterCloneRunsOnceEveryCopyIsLinked) {
  Engine engine;
  const Ref<Actor> first = engine.spawn("Asha");
  first->target = engine.spawn("Ravi");
  first->target->target = first;
  first->parts.push_back(engine.sprite("hat"));
  const tain::Result<Ref<Actor>> copy = tain::clone_graph(engine.heap, first, &engine.world);
  ASSERT_TRUE(succeeds(copy));
  EXPECT_EQ(engine.world.attached,
            (Lines{"actor Ravi at Asha", "component hat", "sprite hat", "actor Asha at Ravi"}));
  EXPECT_EQ((*copy)->target->target, *copy);
  EXPECT_EQ((*copy)->wakes, 1) << "it is after_load too";
  EXPECT_EQ(first->wakes, 0);
  EXPECT_EQ(engine.world.made, 6);
}

TEST(FactoryGraph, AFailedCloneLeavesNoCopyAndRunsNoHook) {
  Engine engine;
  const Ref<Actor> actor = engine.spawn("Asha");
  actor->target = engine.spawn("Ravi");
  actor->target->emitters.push_back(emitter(engine.world, 1));
  EXPECT_TRUE(fails(tain::clone_graph(engine.heap, actor), ErrorCode::not_found, "Actor needs"));
  engine.world.room = 0;
  EXPECT_TRUE(
      fails(tain::clone_graph(engine.heap, actor, &engine.world), ErrorCode::limit, "Actor.emitters: "));
  EXPECT_EQ(engine.heap.size(), 2U);
  EXPECT_EQ(engine.world.alive.size(), 3U);
  EXPECT_EQ(engine.world.attached, Lines{});
}

TEST(FactoryPatch, MakesWhatItInsertsOrChangesNothing) {
  Engine engine;
  const auto fill = [&](Stage& stage, std::string_view text) {
    EXPECT_TRUE(
        succeeds(tain::json::load(stage, text, {.registry = &engine.registry, .context = engine.context})));
  };
  constexpr std::string_view earlier =
      R"({"anchors": [{"depth": 1}], "named": {"a": {}}, "slots": [{"i32": 1}]})";
  Stage before;
  Stage stage;
  Stage after;
  fill(before, earlier);
  fill(stage, earlier);
  fill(after, R"({"parts": [{"$type": "factory_types::Light"}], "anchors": [{"depth": 2}, {"depth": 1}],
                  "named": {"b": {"depth": 4}}, "spare": {}, "markers": [{"id": 5}],
                  "slots": [{"factory_types::Emitter": {}}, {"i32": 2}]})");
  const tain::Result<tain::Patch> patch = tain::diff(before, after);
  ASSERT_TRUE(succeeds(patch));
  EXPECT_TRUE(
      fails(tain::apply(stage, *patch), ErrorCode::not_found, "Stage.parts[0]: factory_types::Light needs"));
  EXPECT_TRUE(tain::equal(stage, before));
  ASSERT_TRUE(succeeds(tain::apply(stage, *patch, nullptr, engine.context)));
  EXPECT_TRUE(tain::equal(stage, after));
  EXPECT_EQ(stage.markers.at(0).world, &engine.world);
  ASSERT_TRUE(succeeds(tain::apply(stage, tain::invert(*patch), nullptr, engine.context)));
  EXPECT_TRUE(tain::equal(stage, before));
  EXPECT_EQ(engine.world.alive.size(), 2U + 2U + 6U);
  EXPECT_EQ(engine.world.attached, Lines{});
}

TEST(FactoryPatch, AnInsertMovesTheOtherElementsAndMakesOneObject) {
  World world;
  std::vector<Emitter> before;
  std::vector<Emitter> after;
  for (const int rate : {1, 3, 4}) before.push_back(emitter(world, rate));
  for (const int rate : {1, 2, 3, 4}) after.push_back(emitter(world, rate));
  before[2].handle = 77;
  world.made = 0;
  ASSERT_TRUE(succeeds(tain::apply(before, tain::diff(before, after).value(), nullptr, &world)));
  EXPECT_EQ(before.at(1).rate, 2);
  EXPECT_EQ(before.at(3).handle, 77);
  EXPECT_EQ(world.made, 1);
}

TEST(FactoryPatch, AnEraseNeedsTheContextWhereTheOtherElementsCannotBeMoved) {
  World world;
  std::vector<Mooring> before;
  std::vector<Mooring> after;
  ASSERT_TRUE(succeeds(tain::json::load(before, R"([{}, {"maybe": {"depth": 1}}])", {.context = &world})));
  ASSERT_TRUE(succeeds(tain::json::load(after, R"([{"maybe": {"depth": 1}}])", {.context = &world})));
  const tain::Patch patch = tain::diff(before, after).value();
  EXPECT_TRUE(fails(tain::apply(before, patch), ErrorCode::not_found, "World"));
  EXPECT_EQ(before.size(), 2U);
  ASSERT_TRUE(succeeds(tain::apply(before, patch, nullptr, &world)));
  EXPECT_TRUE(tain::equal(before, after));
  EXPECT_EQ(world.alive.size(), 2U);
}

struct FactoryPrefab : testing::Test, Engine {
  FactoryPrefab() {
    const Ref<Actor> goblin = spawn("goblin");
    goblin->target = spawn("torch");
    goblin->emitters.push_back(emitter(world, 2));
    goblin->parts.push_back(sprite("skin"));
    file = tain::json::save(goblin).value();
    heap.collect();
  }

  std::string file;
  tain::PrefabStore store{
      [this](std::string_view /*name*/, Ref<tain::Object>& root, const tain::LoadOptions& options) {
        return tain::json::load(root, file, options);
      },
      [this](std::string_view /*name*/, Ref<tain::Object> root) { return tain::json::save(root, file); }};
};

TEST_F(FactoryPrefab, AnInstanceIsLoadedAndNotCloned) {
  tain::Prefabs prefabs(heap, registry, store, nullptr, context);
  const tain::Result<Ref<Actor>> made = prefabs.instantiate<Actor>("goblin");
  ASSERT_TRUE(succeeds(made));
  const tain::Root<Actor> goblin(*made);
  EXPECT_EQ(goblin->target->name, "torch");
  EXPECT_EQ(goblin->wakes, 1);
  world.made = 0;
  ASSERT_TRUE(succeeds(prefabs.instantiate("goblin")));
  EXPECT_EQ(world.made, 4);

  goblin->emitters.push_back(emitter(world, 9));
  const tain::Result<std::string> saved = tain::json::save(goblin, {.context = context});
  ASSERT_TRUE(succeeds(saved));
  tain::Root<Actor> loaded;
  ASSERT_TRUE(succeeds(tain::json::load(
      loaded, *saved, {.heap = &heap, .registry = &registry, .prefabs = &prefabs, .context = context})));
  EXPECT_EQ(loaded->emitters.at(1).rate, 9);
  ASSERT_TRUE(succeeds(prefabs.revert(loaded)));
  EXPECT_EQ(loaded->emitters.size(), 1U);
  ASSERT_TRUE(succeeds(prefabs.apply(goblin)));
  EXPECT_EQ(loaded->emitters.at(1).rate, 9);
  EXPECT_EQ(world.attached, Lines{});
}

TEST_F(FactoryPrefab, AFailureLeavesNoPartOfAnInstance) {
  tain::Prefabs without(heap, registry, store);
  EXPECT_TRUE(fails(without.instantiate("goblin"), ErrorCode::not_found, "factory_types::World"));
  tain::Prefabs prefabs(heap, registry, store, nullptr, context);
  ASSERT_TRUE(succeeds(prefabs.load("goblin")));
  const std::size_t patterns = world.alive.size();
  world.room = 0;
  EXPECT_TRUE(fails(prefabs.instantiate("goblin"), ErrorCode::limit, "Actor.emitters: "));
  EXPECT_EQ(heap.size(), 0U);
  EXPECT_EQ(world.alive.size(), patterns);
}

}  // namespace scene_factory_test

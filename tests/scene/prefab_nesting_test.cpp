// Nested instances keep their links when the instance around them is unpacked or left behind.

#include <gtest/gtest.h>

#include <string>

#include "scene/world.hpp"

namespace stage::prefab_nesting_test {

/// A camp holds a tent, which holds a chief, which is derived from a goblin.
struct PrefabNesting : InBothFormats {
  PrefabNesting() {
    make("club", goblin);
    make("hat", goblin);
    files["goblin"] = save(goblin);
    const Ref<Enemy> crowned = spawn<Enemy>("goblin");
    crowned->speed = 5;
    make("crown", crowned);
    files["chief"] = save(crowned);
    const Ref<Entity> canvas = make("tent");
    canvas->children = {spawn("chief")};
    EXPECT_TRUE(succeeds(tain::mark_override(canvas->children[0], "name")));
    canvas->children[0]->children.erase(canvas->children[0]->children.begin() + 1);
    files["tent"] = save(canvas);
    const Ref<Entity> site = make("camp");
    site->children = {spawn("tent")};
    files["camp"] = save(site);

    camp = spawn("camp");
    tent = camp->children[0];
    chief = tain::cast<Enemy>(tent->children[0]);
    chief->children[0]->name = "mace";
    EXPECT_TRUE(succeeds(tain::mark_override(chief->children[0], "skin")));
  }

  /// Changes all of the goblin, and expects `one` to follow in what nothing has overridden: now, and in a
  /// scene that was saved before.
  void expect_linked(Ref<Enemy> one) {
    const std::string saved_as = save(one);
    goblin->name = "orc";
    goblin->health += 1;
    goblin->speed = 1;
    goblin->children[0]->name = "stick";
    goblin->children[0]->skin = heap.create<Texture>();
    files["goblin"] = save(goblin);
    ASSERT_TRUE(succeeds(prefabs.reload("goblin")));
    for (const Ref<Enemy> each : {one, load<Enemy>(saved_as)}) {
      ASSERT_EQ(each->children.size(), 2U);
      EXPECT_EQ(each->health, goblin->health);
      EXPECT_EQ(each->speed, 5.0F);
      EXPECT_EQ(each->name + " " + each->children[0]->name + " " + each->children[1]->name,
                "goblin mace crown");
      EXPECT_FALSE(each->children[0]->skin);
    }
    EXPECT_EQ(report, "");
  }

  Root<Enemy> goblin{make<Enemy>("goblin")};
  Root<Entity> camp;
  Ref<Entity> tent;
  Ref<Enemy> chief;
};
INSTANTIATE_TEST_SUITE_P(Scene, PrefabNesting, testing::Values(json, binary),
                         testing::PrintToStringParamName());

TEST_P(PrefabNesting, EachUnpackTakesOffOnePrefab) {
  for (const char* const next : {"tent", "chief", "goblin", ""}) {
    ASSERT_TRUE(succeeds(tain::unpack(chief)));
    EXPECT_EQ(tain::prefab_name(chief), next);
    EXPECT_EQ(tain::prefab_name(camp), "");
    EXPECT_EQ(tain::prefab_name(load(save(camp))->children.at(0)->children.at(0)), next);
    if (next == std::string("goblin")) expect_linked(chief);
  }
}

TEST_P(PrefabNesting, AnInstanceStaysLinkedThoughTheOneBetweenWasDestroyed) {
  camp->children = {chief};
  heap.destroy(tent);
  ASSERT_TRUE(succeeds(tain::unpack(camp)));
  EXPECT_EQ(tain::prefab_name(chief), "chief");
  expect_linked(chief);
}

TEST_P(PrefabNesting, ANestedInstanceThatIsClonedAloneIsAnInstance) {
  const Ref<Enemy> copy = tain::clone_graph(heap, chief).value();
  EXPECT_EQ(tain::prefab_name(copy), "chief");
  EXPECT_EQ(tain::instance_root(copy->children.at(0)), copy);
  EXPECT_EQ(tain::instance_root(chief), camp.ref());
  EXPECT_EQ(tain::prefab_name(tain::clone_graph(heap, tent).value()->children.at(0)), "tent");
  EXPECT_EQ(tain::prefab_name(tain::clone_graph(heap, chief->children[0]).value()), "");
  expect_linked(copy);
}

TEST_P(PrefabNesting, ALostOverrideStaysWithTheNestedInstance) {
  goblin->parts.push_back(tain::make_unique<Light>());
  const std::string lit = files["goblin"] = save(goblin);
  ASSERT_TRUE(succeeds(prefabs.reload()));
  part_of<Light>(*chief)->radius = 9;
  goblin->parts.clear();
  files["goblin"] = save(goblin);
  ASSERT_TRUE(prefabs.reload() && tain::unpack(camp));
  const Ref<Enemy> copy = tain::clone_graph(heap, chief).value();
  files["goblin"] = lit;
  ASSERT_TRUE(succeeds(prefabs.reload()));
  EXPECT_EQ(part_of<Light>(*chief)->radius, 9.0F);
  EXPECT_EQ(part_of<Light>(*copy)->radius, 9.0F);
}

TEST_P(PrefabNesting, AnUnpackWaitsForAMissingPrefabThatHasOverrides) {
  const Ref<Entity> shelter = spawn("tent");
  shelter->children[0]->children[0]->name = "axe";
  World other(format);
  other.files = files;
  other.files.erase("chief");
  const Ref<Entity> damaged = other.load(save(shelter));
  EXPECT_TRUE(fails(tain::unpack(damaged), ErrorCode::unsupported, R"(waits for the prefab "chief")"));
  EXPECT_TRUE(succeeds(tain::unpack(other.spawn("tent"))));
  other.files = files;
  ASSERT_TRUE(other.prefabs.reload() && tain::unpack(damaged));
  EXPECT_EQ(load(other.save(damaged))->children.at(0)->children.at(0)->name, "axe");
}

TEST(UnpackOfLostOverrides, OnlyThoseThatThePrefabHasNoTargetForAreDropped) {
  World world;
  world.files["post"] = world.save(world.make("post"));
  const auto load = [&](const std::string& saved_override) {
    return world.load(R"({"$scene":1,"root":{"$ref":"a"},"objects":{"a":{"$prefab":"post","overrides":[)" +
                      saved_override + "]}}}");
  };
  for (const auto& [path, saved_override] :
       {std::pair("mood", R"({"set":"mood","value":3})"),
        {"parts", R"({"insert":"parts[0]","value":{"$type":"mod::Smoke"}})"},
        {"parts", R"({"insert":"parts[0]","value":{"$type":"stage::Light","flicker":2}})"}}) {
    const Ref<Entity> post = load(saved_override);
    const std::string before = world.save(post);
    EXPECT_TRUE(fails(tain::unpack(post), ErrorCode::unsupported, "this build lacks")) << saved_override;
    EXPECT_EQ(world.save(post), before);
    EXPECT_TRUE(succeeds(world.prefabs.revert(post, path)));
    EXPECT_TRUE(succeeds(tain::unpack(post))) << saved_override;
  }
  EXPECT_TRUE(succeeds(tain::unpack(load(R"({"set":"parts[Light].radius","value":3})"))));
  EXPECT_TRUE(succeeds(tain::unpack(load(R"({"object":"gone","set":"name","value":"x"})"))));
}

}  // namespace stage::prefab_nesting_test

// What an apply takes into a prefab, what it leaves alone, and what it refuses.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "scene/prefab_fixtures.hpp"
#include "schema/scratch_folder.hpp"

namespace stage::prefab_apply_test {

using prefab_fixtures::Chest;
using testing::HasSubstr;

struct Placement {
  TAIN_CLASS(Placement)
  TAIN_MEMBER(x, saved, per_instance) int x = 0;
  TAIN_MEMBER(scale, saved) int scale = 1;
};

struct Prop : Entity {
  TAIN_CLASS(Prop, tain::bases<Entity>)
  TAIN_MEMBER(label, saved, per_instance) std::string label;
  TAIN_MEMBER(owner, saved, per_instance) Weak<Entity> owner;
  TAIN_MEMBER(place, saved) Placement place;

  [[nodiscard]] std::string summary() const {
    return name + " " + label + " " + std::to_string(place.x) + " " + std::to_string(place.scale);
  }
};

struct PrefabApply : InBothFormats {
  PrefabApply() {
    EXPECT_TRUE(succeeds(registry.add<Chest, Prop>()));
    design->items = {{"coin", 3}, {"bone", 1}};
    make("lid", design);
    files["chest"] = save(design);
    chest = spawn<Chest>("chest");
    level->children = {chest};
  }

  Root<Chest> design{make<Chest>("chest")};
  Root<Entity> level{make("level")};
  Ref<Chest> chest;
};
INSTANTIATE_TEST_SUITE_P(Scene, PrefabApply, testing::Values(json, binary),
                         testing::PrintToStringParamName());

TEST_P(PrefabApply, AFileThatHasChangedIsTakenInFirst) {
  const Ref<Chest> other = spawn<Chest>("chest");
  chest->copper = 4;
  design->locked = true;
  make("lock", design);
  files["chest"] = save(design);
  ASSERT_TRUE(succeeds(prefabs.apply(chest)));
  for (const Ref<Chest> each : {chest, other, load<Chest>(files["chest"])})
    EXPECT_TRUE(each->locked && each->copper == 4 && each->children.size() == 2);

  const Ref<Entity> lid = chest->children[0];
  lid->name = "top";
  design->children.clear();
  const std::string pulled = files["chest"] = save(design);
  EXPECT_TRUE(fails(prefabs.apply(lid), ErrorCode::not_found, "no longer has this object"));
  EXPECT_EQ(files["chest"], pulled);
}

TEST_P(PrefabApply, APathMeansTheElementThatItNamedBeforeTheFileWasTakenIn) {
  chest->items[0].count = 500;
  chest->items[1].count = 7;
  design->items.insert(design->items.begin(), {"crown", 1});
  files["chest"] = save(design);
  ASSERT_TRUE(succeeds(prefabs.apply(chest, "items[1].count")));
  EXPECT_EQ(spawn<Chest>("chest")->item_list(), "crown1 coin3 bone7 ");
  EXPECT_EQ(chest->item_list(), "crown1 coin500 bone7 ");

  design->items.clear();
  const std::string pulled = files["chest"] = save(design);
  EXPECT_TRUE(fails(prefabs.apply(chest, "items[1].count"), ErrorCode::ambiguous, "file has changed"));
  EXPECT_EQ(files["chest"], pulled);
}

TEST_P(PrefabApply, WhatWasAppliedIsThereOnceInASceneSavedBefore) {
  files["torch"] = save(make("torch"));
  const Ref<Entity> key = make("key", chest);
  make("ring", key);
  chest->children.push_back(spawn("torch"));
  chest->parts.push_back(tain::make_unique<Aim>());
  part_of<Aim>(*chest)->at = key->children[0];
  chest->items = {{"gem", 9}, {"coin", 3}, {"coin", 3}, {"bone", 1}, {"gem", 9}};
  level->parent = key;
  const std::string before = save(level);
  World colleague(format);
  ASSERT_TRUE(succeeds(colleague.registry.add<Chest>()));
  colleague.files = files;
  const Ref<Entity> open = colleague.load(before);
  key->name = "old key";
  ASSERT_TRUE(succeeds(prefabs.apply(chest)));
  colleague.files = files;
  ASSERT_TRUE(succeeds(colleague.prefabs.reload()));

  const Ref<Entity> reopened = load(before);
  EXPECT_EQ(report, "");
  EXPECT_EQ(reopened->children.at(0)->loads + reopened->parent.lock()->loads, 2);
  for (const Ref<Entity> scene : {open, reopened, load(save(reopened))}) {
    const Ref<Chest> one = tain::cast<Chest>(scene->children.at(0));
    EXPECT_EQ(one->item_list(), "gem9 coin3 coin3 bone1 gem9 ");
    ASSERT_TRUE(one->children.size() == 3 && one->parts.size() == 1);
    EXPECT_EQ(scene->parent, one->children[1]);
    EXPECT_EQ(part_of<Aim>(*one)->at, one->children[1]->children.at(0));
    EXPECT_EQ(tain::instance_root(one->children[2]), one);
    EXPECT_EQ(one->children[1]->name, "key");
    EXPECT_EQ(tain::overrides(one).value().size(), 1U);
  }
}

TEST_P(PrefabApply, AnElementThatEqualsOneOfThePrefabsIsStillAdded) {
  design->parts.push_back(tain::make_unique<Light>());
  files["chest"] = save(design);
  ASSERT_TRUE(succeeds(prefabs.reload()));
  chest->parts.push_back(tain::make_unique<Light>());
  chest->items.insert(chest->items.end(), 2, {"coin", 3});
  chest->children.push_back(load(files["chest"])->children.at(0));
  chest->children.back()->parent = chest;
  const std::string before = save(chest);
  ASSERT_TRUE(prefabs.apply(chest, "items[2]") && prefabs.reload());
  EXPECT_EQ(spawn<Chest>("chest")->item_list(), "coin3 bone1 coin3 ");
  for (const Ref<Chest> each : {chest, load<Chest>(before), load<Chest>(save(chest))}) {
    EXPECT_EQ(each->item_list(), "coin3 bone1 coin3 coin3 ");
    EXPECT_TRUE(each->parts.size() == 2 && each->children.size() == 2);
  }
}

TEST(PrefabApplyJson, TheSavedFormSaysHowManyEqualElementsThePrefabHad) {
  World world;
  ASSERT_TRUE(succeeds(world.registry.add<Chest>()));
  const Ref<Chest> design = world.make<Chest>("chest");
  design->items = {{"coin", 3}};
  design->parts.push_back(tain::make_unique<Light>());
  world.files["chest"] = world.save(design);
  const Ref<Chest> chest = world.spawn<Chest>("chest");
  chest->items.push_back({"coin", 3});
  const std::string text = world.save(chest);
  Ref<Chest> loaded;
  EXPECT_TRUE(fails(tain::json::load(loaded, replaced(text, R"("had": 1)", R"("had": -1)"), world.options()),
                    ErrorCode::wrong_type, R"("had")"));

  // As version 0.1 wrote them.
  loaded = world.load<Chest>(R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$prefab": "chest",
      "overrides": [{"insert": "items[1]", "value": {"$version": 1, "name": "coin", "count": 3}},
                    {"insert": "parts[stage::Light:2]", "value": {"$type": "stage::Light"}}]}}})");
  EXPECT_EQ(loaded->item_list(), "coin3 coin3 ");
  EXPECT_EQ(loaded->parts.size(), 2U);
}

TEST_P(PrefabApply, TheGoldenSceneAddsALightLikeThePrefabs) {
  const std::string ending = format.name == std::string("Json") ? "-1.json" : "-1.bin";
  files["goblin"] = scratch::contents(TAIN_TEST_DIR "/scene/golden/goblin" + ending);
  const std::string golden = scratch::contents(TAIN_TEST_DIR "/scene/golden/equal" + ending);
  const Ref<Entity> goblin = load(golden);
  EXPECT_EQ(goblin->children.at(0)->parts.size(), 2U);
  EXPECT_EQ(save(goblin), golden);
}

TEST_P(PrefabApply, APerInstanceValueMovesOnlyByItsOwnPath) {
  files["prop"] = save(make<Prop>("prop"));
  const Ref<Prop> prop = spawn<Prop>("prop");
  const auto change = [&](const char* name, int scale) {
    prop->name = name;
    prop->place.scale = scale;
    EXPECT_TRUE(succeeds(tain::mark_override(prop, "place")));
  };
  prop->label = "mine";
  prop->owner = level.ref();
  prop->place.x = 7;
  change("crate", 2);
  ASSERT_TRUE(succeeds(prefabs.apply(prop)));
  EXPECT_EQ(spawn<Prop>("prop")->summary(), "crate  0 2");
  change("box", 3);
  ASSERT_TRUE(prefabs.apply(prop, "place") && prefabs.revert(prop, "place"));
  EXPECT_EQ(spawn<Prop>("prop")->summary(), "crate  0 3");
  change("box", 4);
  ASSERT_TRUE(succeeds(prefabs.revert(prop)));
  EXPECT_EQ(prop->summary(), "crate mine 7 3");
  EXPECT_EQ(prop->owner, level.ref());
  EXPECT_EQ(load<Prop>(save(prop))->summary(), "crate mine 7 3");

  ASSERT_TRUE(prefabs.apply(prop, "place.x") && prefabs.revert(prop, "label"));
  EXPECT_EQ(spawn<Prop>("prop")->summary() + ", " + prop->summary(), "crate  7 3, crate  7 3");
}

TEST_P(PrefabApply, AReferenceIntoTheSceneIsRefusedWithItsPath) {
  const std::string before = files["chest"];
  const Root<Entity> player(make("player"));
  const auto expect_refused = [&](const char* path) {
    EXPECT_TRUE(fails(prefabs.apply(chest), ErrorCode::unsupported, std::string("Chest.") + path));
    EXPECT_EQ(files["chest"], before);
    EXPECT_EQ(tain::prefab_name(player), "");
    ASSERT_TRUE(succeeds(prefabs.revert(chest)));
    heap.collect();
  };
  chest->parent = level.ref();
  expect_refused("parent");
  make("key", chest)->parent = player.ref();
  expect_refused("children[");
  make<Enemy>("guard", chest)->target = player.ref();
  expect_refused("children[");
  chest->parts.push_back(tain::make_unique<Aim>());
  part_of<Aim>(*chest)->at = player.ref();
  expect_refused("parts[");

  chest->children.push_back(player.ref());
  EXPECT_THAT(prefabs.apply(chest).value().to_string(), HasSubstr("a Root holds the stage::Entity"));
}

TEST_P(PrefabApply, AWeakToAnObjectThatLeavesThePrefabIsReported) {
  level->children.push_back(chest->children[0]);
  chest->parent = chest->children[0];
  chest->children.clear();
  EXPECT_THAT(prefabs.apply(chest).value().to_string(),
              HasSubstr("no longer in the prefab, so it is now null"));
}

}  // namespace stage::prefab_apply_test

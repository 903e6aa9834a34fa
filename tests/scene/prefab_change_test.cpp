// Overrides keep their meaning when classes, lists and prefabs change under them.

#include <gtest/gtest.h>

#include <string>

#include <tain/scene.hpp>

#include <tain/detail/scene/prefab_cache.hpp>

#include "scene/prefab_fixtures.hpp"

namespace stage::prefab_change_test {

using prefab_fixtures::Chest;

struct PrefabChange : testing::Test, World {
  PrefabChange() {
    EXPECT_TRUE(succeeds(registry.add<Chest>()));
    design->items = {{"a", 1}, {"b", 2}, {"c", 3}, {"d", 4}};
    design->prize = {"cup", 1};
    design->parts.push_back(tain::make_unique<Light>());
    make("lid", design);
    publish();
  }

  void publish() {
    files["chest"] = save(design);
    EXPECT_TRUE(succeeds(prefabs.reload()));
  }

  Ref<Chest> with_overrides(const std::string& overrides) {
    return load<Chest>(
        R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$prefab": "chest", "overrides": [)" +
        overrides + "]}}}");
  }

  Root<Chest> design{make<Chest>("chest")};
};

TEST_F(PrefabChange, OverridesOfAnOlderVersionAreMigratedOnce) {
  Ref<Chest> chest = with_overrides(R"({"set": "gold", "value": 3, "versions": {"$version": 1}},
      {"set": "prize.count", "value": 2, "versions": {"$version": 1}},
      {"set": "items[1].count", "value": 5, "versions": {"$version": 1}},
      {"set": "items[2].count", "value": 7, "versions": {"$version": 1, "items[2].$version": 1}})");
  EXPECT_TRUE(report.contains("Chest was migrated from version 1 to 2")) << report;
  for (int pass = 0; pass < 2; ++pass) {
    EXPECT_EQ(chest->copper, 300);
    EXPECT_EQ(chest->prize->name + std::to_string(chest->prize->count), "cup24");
    EXPECT_EQ(chest->item_list(), "a1 b60 c7 d4 ");
    chest = load<Chest>(save(chest));
    EXPECT_EQ(report, "");
  }
}

TEST_F(PrefabChange, WhatAMigrationAddsToEverySaveIsNoOverride) {
  const Ref<Chest> chest = with_overrides(R"({"set": "name", "value": "old"})");
  EXPECT_EQ(chest->name, "old");
  EXPECT_EQ(tain::overrides(chest).value().size(), 1U);
}

TEST_F(PrefabChange, AnOverrideFollowsItsListOrIsReportedAndKept) {
  Ref<Chest> chest = with_overrides(
      R"({"set": "loot[1].name", "value": "x", "versions": {"$version": 1, "loot[1].$version": 1}},
      {"set": "gold[1]", "value": 4, "versions": {"$version": 1}},
      {"set": "copper", "value": 9, "versions": {"$version": 3}})");
  for (int pass = 0; pass < 2; ++pass) {
    EXPECT_TRUE(report.contains("has moved what it changes") && report.contains("saved by a newer build"))
        << report;
    EXPECT_EQ(chest->copper, 0);
    EXPECT_EQ(chest->item_list(), "a1 x2 c3 d4 ");
    chest = load<Chest>(save(chest));
  }
}

TEST_F(PrefabChange, RevertingOneEditOfAListLeavesTheOthersOnTheirElements) {
  const Ref<Chest> chest = spawn<Chest>("chest");
  chest->items = {{"new", 0}, {"a", 1}, {"b", 2}, {"c", 9}, {"d", 4}};
  ASSERT_TRUE(succeeds(prefabs.revert(chest, "items[0]")));
  EXPECT_EQ(chest->item_list(), "a1 b2 c9 d4 ");
}

TEST_F(PrefabChange, ApplyingOneEditOfAListChangesThatElementOfThePrefab) {
  const Ref<Chest> chest = spawn<Chest>("chest");
  chest->items = {{"new", 0}, {"a", 1}, {"b", 2}, {"c", 9}, {"d", 4}};
  ASSERT_TRUE(succeeds(prefabs.apply(chest, "items[3].count")));
  EXPECT_EQ(spawn<Chest>("chest")->item_list(), "a1 b2 c9 d4 ");
  EXPECT_EQ(chest->item_list(), "new0 a1 b2 c9 d4 ");
}

TEST_F(PrefabChange, ALostOverrideDoesNotTouchWhatTheInstanceAddsLater) {
  const Ref<Chest> dark = spawn<Chest>("chest");
  const Ref<Chest> bright = spawn<Chest>("chest");
  dark->parts.clear();
  part_of<Light>(*bright)->radius = 9;
  design->parts.clear();
  publish();
  for (const Ref<Chest> chest : {dark, bright}) {
    EXPECT_TRUE(tain::overrides(chest).value().at(0).is_lost);
    chest->parts.push_back(tain::make_unique<Light>());
    const Light* const light = part_of<Light>(*load(save(chest)));
    ASSERT_NE(light, nullptr);
    EXPECT_EQ(light->radius, 1.0F);
  }
}

TEST_F(PrefabChange, AnAddedEntryStaysAnOverrideOnceThePrefabHasItToo) {
  const Ref<Chest> chest = spawn<Chest>("chest");
  chest->stock["tin"] = 5;
  for (const int tin : {5, 6}) {
    design->stock["tin"] = tin;
    publish();
  }
  EXPECT_EQ(chest->stock["tin"], 5);
}

TEST_F(PrefabChange, AnAppliedObjectDoesNotTakeTheIdOfOneInTheFile) {
  const Ref<Entity> twin = load(files["chest"])->children.at(0);
  twin->parent = nullptr;
  const Root<Chest> chest(spawn<Chest>("chest"));
  chest->children.insert(chest->children.begin(), twin);
  const Root<Chest> other(spawn<Chest>("chest"));
  other->children[0]->name = "dented";
  heap.collect();
  ASSERT_TRUE(succeeds(prefabs.apply(chest.ref())));
  EXPECT_TRUE(chest->children.at(0) == twin);
  EXPECT_EQ(other->children.at(0)->name + " " + other->children.at(1)->name, "lid dented");
}

TEST_F(PrefabChange, AnAppliedRemovalLeavesNoOverride) {
  const Ref<Chest> chest = spawn<Chest>("chest");
  heap.destroy(chest->children[0]);
  chest->children.clear();
  ASSERT_TRUE(succeeds(prefabs.apply(chest, "children")));
  EXPECT_TRUE(tain::overrides(chest).value().empty());
}

TEST_F(PrefabChange, AHookThatDestroysTheInstanceFailsTheApply) {
  const Ref<Chest> chest = spawn<Chest>("chest");
  const Ref<Chest> inner = make<Chest>("inner", chest);
  const std::string before = files["chest"];
  inner->on_save = [&] { heap.destroy(chest); };
  EXPECT_TRUE(fails(prefabs.apply(chest), ErrorCode::not_found, "hook destroyed"));
  EXPECT_EQ(files["chest"], before);
}

TEST_F(PrefabChange, ReloadingLeavesNoPatternsBehind) {
  const Ref<Chest> bare = spawn<Chest>("chest");
  ASSERT_TRUE(succeeds(tain::mark_override(bare, "children")));
  files["bare"] = save(bare);
  (void)spawn("bare");
  make("handle", design);
  for (int i = 0; i < 3; ++i) publish();
  EXPECT_EQ(tain::detail::PrefabAccess::cache(prefabs).dormant().size(), 3U + 2U);
}

TEST_F(PrefabChange, WhatADerivedPrefabHasDestroyedIsPlainNullInItsInstances) {
  const Ref<Chest> open = spawn<Chest>("chest");
  heap.destroy(open->children[0]);
  files["open"] = save(open);
  const Ref<Chest> chest = spawn<Chest>("open");
  EXPECT_EQ(raw(chest->children.at(0)), 0U);
  chest->children.clear();
  EXPECT_TRUE(load(save(chest))->children.empty());
  ASSERT_TRUE(succeeds(prefabs.apply(chest)));
  EXPECT_TRUE(spawn("open")->children.empty());
}

TEST_F(PrefabChange, InstancesFollowTheirOwnPrefabsAndOutliveThem) {
  Ref<Chest> chest;
  {
    const auto from_mod = [file = replaced(files["chest"], R"("copper": 0)", R"("copper": 7)")](
                              std::string_view, Ref<tain::Object>& root, const tain::LoadOptions& how) {
      return tain::json::load(root, file, how);
    };
    tain::Prefabs mod(heap, registry, {from_mod, {}});
    chest = mod.instantiate<Chest>("chest").value();
    publish();
    EXPECT_TRUE(fails(prefabs.revert(chest), ErrorCode::unsupported, "another tain::Prefabs"));
  }
  EXPECT_EQ(chest->copper, 7);
  EXPECT_TRUE(tain::overrides(chest).value().empty());
  publish();
  EXPECT_EQ(chest->copper, 0);
}

}  // namespace stage::prefab_change_test

// What an apply takes into a prefab, what it leaves alone, and what it refuses.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "scene/prefab_fixtures.hpp"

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

// Overrides inside lists, saved before their class had as_enum or as_factory.
#include <gtest/gtest.h>

#include "scene/world.hpp"

namespace stage::added_annotations_test {

enum class Kind : std::uint8_t { bone, coin, gem, key };
TAIN_ENUM(Kind, bone, coin, gem, key)

struct OldDrop {
  int kind = 0;
  int count = 1;
  std::string note = "none";
  std::string sound = "clink";
};
TAIN_DESCRIBE((OldDrop, named("Drop")), kind, count, note, sound)

struct NewDrop {
  static NewDrop make() { return {}; }
  int kind = 0;
  int count = 1;
  std::string note = "none";
  std::string sound = "clink";
};
TAIN_DESCRIBE((NewDrop, named("Drop")), (kind, as_enum<Kind>), count, note, sound, (make, as_factory))

struct OldChest : tain::Object {
  TAIN_CLASS(OldChest, tain::bases<tain::Object>, named("Chest"))
  TAIN_MEMBER(loot, saved) std::vector<OldDrop> loot;
};

struct NewChest : tain::Object {
  TAIN_CLASS(NewChest, tain::bases<tain::Object>, named("Chest"))
  TAIN_MEMBER(loot, saved) std::vector<NewDrop> loot;
};

TEST(AddedAnnotations, AnOverrideStillFindsItsElement) {
  World old;
  ASSERT_TRUE(succeeds(old.registry.add<OldChest>()));
  const Root<OldChest> chest(old.heap.create<OldChest>());
  chest->loot = {{.kind = 1}, {.kind = 2}};
  old.files["chest"] = old.save(chest);
  const Root<OldChest> instance(old.spawn<OldChest>("chest"));
  instance->loot[1].count = 9;
  const std::string scene = old.save(instance);

  World now;
  ASSERT_TRUE(succeeds(now.registry.add<NewChest>()));
  chest->loot.insert(chest->loot.begin(), {.kind = 3});
  now.files["chest"] = old.save(chest);
  const Ref<NewChest> loaded = now.load<NewChest>(scene);
  EXPECT_EQ(now.report, "");
  EXPECT_EQ(loaded->loot.at(2).count, 9);
}

}  // namespace stage::added_annotations_test

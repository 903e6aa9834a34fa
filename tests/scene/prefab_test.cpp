// Instances, their overrides, and how they follow their prefabs.

#include <gtest/gtest.h>

#include <string>

#include "scene/world.hpp"

namespace stage::prefab_test {

struct Prefab : InBothFormats {
  Prefab() {
    goblin->health = 30;
    goblin->target = make("torch", goblin);
    goblin->target->parts.push_back(tain::make_unique<Light>());
    make("club", goblin);
    publish();
  }

  /// Saves the designer's goblin as the prefab.
  void publish() { files["goblin"] = save(goblin, {.omit_defaults = true}); }

  /// The instance as a later run of the game loads it.
  template <class T = Enemy>
  Ref<T> reopened(const std::string& saved_as) {
    later.files = files;
    EXPECT_TRUE(succeeds(later.prefabs.reload()));
    return later.load<T>(saved_as);
  }

  Root<Enemy> goblin{make<Enemy>("goblin")};
  World later{format};
};
INSTANTIATE_TEST_SUITE_P(Scene, Prefab, testing::Values(json, binary), testing::PrintToStringParamName());

std::string listed(Ref<const tain::Object> instance) {
  const auto overrides = tain::overrides(instance);
  if (!overrides) return overrides.error().message();
  std::string text;
  for (const tain::Override& one : *overrides) {
    const Ref<Entity> object = tain::cast<Entity>(one.object);
    text += (one.is_lost ? "lost " : "") + (object ? object->name : "") +
            "=+-"[static_cast<int>(one.edit.kind)] + one.edit.path + ";";
  }
  return text;
}

std::string names(const Entity& entity) {
  std::string text;
  for (const Ref<Entity> child : entity.children) text += (child ? child->name : "null") + ";";
  return text;
}

TEST_P(Prefab, EachInstanceHasItsOwnObjects) {
  const Ref<Enemy> a = spawn<Enemy>("goblin");
  const Ref<Enemy> b = spawn<Enemy>("goblin");
  EXPECT_EQ(heap.size(), 9U);
  EXPECT_EQ(a->health, 30);
  EXPECT_TRUE(a->target == a->children.at(0) && a->target != b->target && a->target->parent == a);
  EXPECT_NE(part_of<Light>(*a->target), part_of<Light>(*b->target));
  EXPECT_EQ(a->loads, 1);
  EXPECT_EQ(a->depth, 1);
  EXPECT_EQ(tain::prefab_name(a->target), "goblin");
  EXPECT_TRUE(tain::instance_root(a->target) == a);
  EXPECT_EQ(listed(a), "");
  EXPECT_EQ(tain::prefab_name(goblin), "");
  EXPECT_TRUE(fails(prefabs.instantiate<Texture>("goblin"), ErrorCode::wrong_type,
                    "is a stage::Enemy, not a stage::Texture"));
  EXPECT_TRUE(fails(prefabs.instantiate("orc"), ErrorCode::io, R"(the prefab "orc")"));
  EXPECT_EQ(heap.size(), 9U);
}

TEST_P(Prefab, ASavedInstanceFollowsItsPrefabInAllButItsOverrides) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  instance->speed = 9;
  part_of<Light>(*instance->target)->radius = 5;
  EXPECT_EQ(listed(instance), "goblin=speed;torch=parts[stage::Light].radius;");
  const std::string saved_as = save(instance);

  goblin->health = 40;
  goblin->speed = 3;
  goblin->target->parts.insert(goblin->target->parts.begin(), tain::make_unique<Aim>());
  make("hat", goblin);
  publish();
  const Ref<Enemy> loaded = reopened(saved_as);
  EXPECT_EQ(later.report, "");
  EXPECT_EQ(loaded->health, 40);
  EXPECT_EQ(loaded->speed, 9.0F);
  EXPECT_EQ(names(*loaded), "torch;club;hat;");
  EXPECT_EQ(part_of<Light>(*loaded->target)->radius, 5.0F);
  EXPECT_EQ(loaded->loads, 1);
  EXPECT_EQ(as_json(loaded), as_json(instance));
}

TEST_P(Prefab, LiveInstancesFollowAReloadAndStayTheSameObjects) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  const Light* const light = part_of<Light>(*instance->target);
  instance->speed = 9;
  instance->frames = 77;
  goblin->health = 40;
  goblin->children.pop_back();
  make("hat", goblin);
  publish();

  ASSERT_TRUE(succeeds(prefabs.reload("goblin")));
  EXPECT_EQ(instance->health, 40);
  EXPECT_EQ(instance->speed, 9.0F);
  EXPECT_EQ(instance->frames, 77);
  EXPECT_EQ(names(*instance), "torch;hat;");
  EXPECT_EQ(instance->children[1]->parents_name, "goblin");
  EXPECT_EQ(part_of<Light>(*instance->target), light);
  EXPECT_EQ(listed(instance), "goblin=speed;");

  files["goblin"].resize(40);
  EXPECT_FALSE(prefabs.reload("goblin"));
  EXPECT_EQ(spawn<Enemy>("goblin")->health, 40) << "the last good version stays";
}

TEST_P(Prefab, AnOverrideThatEqualsThePrefabsValueStaysAnOverride) {
  const Ref<Enemy> marked = spawn<Enemy>("goblin");
  const Ref<Enemy> overtaken = spawn<Enemy>("goblin");
  ASSERT_TRUE(succeeds(tain::mark_override(marked, "health")));
  overtaken->health = 40;
  const std::string saved_as = save(marked);

  for (const int health : {40, 50}) {
    goblin->health = health;
    publish();
    ASSERT_TRUE(succeeds(prefabs.reload()));
  }
  EXPECT_EQ(marked->health, 30);
  EXPECT_EQ(overtaken->health, 40);
  EXPECT_EQ(reopened(saved_as)->health, 30);
  EXPECT_TRUE(fails(tain::mark_override(marked, "helth"), ErrorCode::not_found, "health"));
  EXPECT_TRUE(
      fails(tain::mark_override(goblin, "health"), ErrorCode::not_found, "no part of a prefab's instance"));
}

TEST_P(Prefab, ComponentsAndChildrenCanBeAddedAndRemoved) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  instance->target->parts.clear();
  instance->parts.push_back(tain::make_unique<Aim>());
  part_of<Aim>(*instance)->at = instance->target;
  instance->children.pop_back();
  make("shield", instance);
  const Root<Enemy> root(instance);
  heap.collect();
  const std::string saved_as = save(instance);

  goblin->parts.push_back(tain::make_unique<Light>());
  goblin->children.insert(goblin->children.begin(), make("hat"));
  publish();
  ASSERT_TRUE(succeeds(prefabs.reload()));
  for (const Ref<Enemy> one : {reopened(saved_as), instance}) {
    EXPECT_EQ(one->children.size(), 3U);
    for (const char* name : {"hat", "torch", "shield"})
      EXPECT_TRUE(names(*one).contains(name)) << names(*one);
    EXPECT_TRUE(one->target->parts.empty());
    ASSERT_EQ(one->parts.size(), 2U);
    EXPECT_TRUE(part_of<Aim>(*one)->at == one->target);
  }
  EXPECT_EQ(later.report, "");
  EXPECT_EQ(later.heap.size(), 4U);
}

TEST_P(Prefab, ADestroyedMemberStaysGoneUntilItIsReverted) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  heap.destroy(instance->target);
  EXPECT_EQ(listed(instance), "-;");
  const Ref<Enemy> loaded = reopened(save(instance));
  EXPECT_EQ(names(*loaded), "null;club;");
  ASSERT_TRUE(succeeds(later.prefabs.reload()));
  EXPECT_FALSE(loaded->target);

  ASSERT_TRUE(succeeds(later.prefabs.revert(loaded, "target")));
  EXPECT_EQ(names(*loaded), "torch;club;");
  EXPECT_NE(part_of<Light>(*loaded->target), nullptr);
  EXPECT_EQ(listed(loaded), "");
}

TEST_P(Prefab, TheSceneCanReferToAnInstancesMembers) {
  const Ref<Enemy> guard = make<Enemy>("guard");
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  guard->target = instance->children[1];
  guard->children.emplace_back(instance);
  instance->target = guard;
  const std::string saved_as = save(guard);

  const Ref<Enemy> loaded = reopened(saved_as);
  EXPECT_TRUE(loaded->target == loaded->children.at(0)->children.at(1));
  EXPECT_TRUE(tain::cast<Enemy>(loaded->children[0])->target == loaded);

  goblin->children.pop_back();
  publish();
  EXPECT_FALSE(reopened(saved_as)->target);
  EXPECT_TRUE(later.report.contains(R"(the prefab "goblin" no longer has the object)")) << later.report;
}

TEST_P(Prefab, AMemberThatOutlivesItsInstanceIsSavedOnItsOwn) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  const Ref<Entity> bag = make("bag");
  bag->children.push_back(instance->children[1]);
  EXPECT_EQ(names(*later.load(save(bag))), "club;");
  heap.destroy(instance);
  EXPECT_EQ(names(*later.load(save(bag))), "club;");
}

TEST_P(Prefab, OverridesRevertOneByOneOrAllAtOnce) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  instance->health = 1;
  instance->speed = 9;
  instance->target->parts.clear();
  instance->children.pop_back();
  make("shield", instance);
  const Root<Enemy> root(instance);
  heap.collect();

  ASSERT_TRUE(succeeds(prefabs.revert(instance, "health")));
  ASSERT_TRUE(succeeds(prefabs.revert(instance->target, "parts[stage::Light]")));
  EXPECT_EQ(instance->health, 30);
  EXPECT_EQ(instance->speed, 9.0F);
  EXPECT_NE(part_of<Light>(*instance->target), nullptr);
  EXPECT_EQ(names(*instance), "torch;shield;");
  EXPECT_TRUE(fails(prefabs.revert(instance, "helth"), ErrorCode::not_found, "health"));

  ASSERT_TRUE(succeeds(prefabs.revert(instance)));
  EXPECT_EQ(names(*instance), "torch;club;");
  EXPECT_EQ(listed(instance), "");
}

TEST_P(Prefab, AppliedOverridesReachTheFileAndOtherInstances) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  const Ref<Enemy> other = spawn<Enemy>("goblin");
  other->speed = 1;
  instance->health = 60;
  instance->speed = 9;
  const Ref<Entity> shield = make("shield", instance);
  instance->children.erase(instance->children.begin() + 1);

  ASSERT_TRUE(succeeds(prefabs.apply(instance, "health")));
  EXPECT_EQ(other->health, 60);
  EXPECT_EQ(names(*other), "torch;club;");
  ASSERT_TRUE(succeeds(prefabs.apply(instance)));
  EXPECT_EQ(listed(instance), "");
  EXPECT_TRUE(instance->children.at(1) == shield && tain::instance_root(shield) == instance);
  EXPECT_EQ(names(*other), "torch;shield;");
  EXPECT_TRUE(other->children[1]->parent == other);
  EXPECT_EQ(other->speed, 1.0F);
  later.files = files;
  EXPECT_EQ(later.spawn<Enemy>("goblin")->speed, 9.0F);
}

TEST_P(Prefab, AnOverrideThatLeadsIntoTheSceneIsNotApplied) {
  const Root<Entity> level(make("level"));
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  level->children.emplace_back(instance);
  const std::string before = files["goblin"];
  for (const Ref<Entity> target : {make("player", level), level.ref()}) {
    instance->target = target;
    EXPECT_TRUE(fails(prefabs.apply(instance), ErrorCode::unsupported, "cannot refer into a scene"));
  }
  instance->target = spawn("goblin");
  EXPECT_TRUE(fails(prefabs.apply(instance), ErrorCode::clash, "would contain itself"));
  EXPECT_EQ(files["goblin"], before);
}

TEST_P(Prefab, NestedAndDerivedPrefabsFollowWhatTheyAreMadeOf) {
  const Ref<Enemy> chief = spawn<Enemy>("goblin");
  chief->health = 90;
  make("crown", chief);
  files["chief"] = save(chief);
  const Ref<Entity> camp = make("camp");
  camp->children = {spawn("chief"), spawn("goblin"), spawn("goblin")};
  camp->children[1]->name = "cook";
  files["camp"] = save(camp);
  const Ref<Entity> instance = spawn("camp");
  instance->children[2]->children[1]->name = "axe";
  const std::string saved_as = save(instance);

  goblin->health = 35;
  goblin->speed = 7;
  publish();
  ASSERT_TRUE(succeeds(prefabs.reload("goblin")));
  for (const Ref<Entity> one : {reopened<Entity>(saved_as), instance}) {
    EXPECT_EQ(names(*one), "goblin;cook;goblin;");
    EXPECT_EQ(names(*one->children[0]), "torch;club;crown;");
    EXPECT_EQ(names(*one->children[1]) + names(*one->children[2]), "torch;club;torch;axe;");
    EXPECT_EQ(tain::cast<Enemy>(one->children[0])->health, 90);
    EXPECT_EQ(tain::cast<Enemy>(one->children[0])->speed, 7.0F);
    EXPECT_EQ(tain::cast<Enemy>(one->children[1])->health, 35);
  }

  const std::string base = files["goblin"];
  ASSERT_TRUE(succeeds(prefabs.apply(instance)));
  EXPECT_EQ(files["goblin"], base);
  goblin->speed = 8;
  publish();
  ASSERT_TRUE(succeeds(prefabs.reload("goblin")));
  EXPECT_EQ(tain::cast<Enemy>(spawn("camp")->children[2])->speed, 8.0F) << "applying did not flatten it";
  EXPECT_EQ(names(*spawn("camp")->children[2]), "torch;axe;");
}

TEST_P(Prefab, APrefabThatContainsItselfIsRefused) {
  const Ref<Entity> camp = make("camp");
  camp->children.push_back(spawn("goblin"));
  files["camp"] = save(camp);
  goblin->children.push_back(spawn("camp"));
  publish();
  later.files = files;
  EXPECT_TRUE(fails(later.prefabs.instantiate("goblin"), ErrorCode::clash,
                    R"(contains itself: "goblin" holds "camp" holds "goblin")"));
  EXPECT_EQ(later.heap.size(), 0U);
  EXPECT_TRUE(fails(prefabs.reload("goblin"), ErrorCode::clash, "contains itself"));
}

TEST_P(Prefab, AnOverrideWhoseTargetIsGoneIsReportedAndKept) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  instance->children[1]->name = "mace";
  part_of<Light>(*instance->target)->radius = 5;
  const std::string saved_as = save(instance);
  const std::string whole = files["goblin"];
  goblin->children.pop_back();
  goblin->target->parts.clear();
  publish();

  const Ref<Enemy> loaded = reopened(saved_as);
  EXPECT_TRUE(later.report.contains(R"(the override of "name" in the prefab "goblin" has no target)"))
      << later.report;
  EXPECT_EQ(listed(loaded), "lost =name;lost torch=parts[stage::Light].radius;");
  EXPECT_EQ(as_json(loaded), as_json(instance));

  later.files["goblin"] = whole;
  ASSERT_TRUE(succeeds(later.prefabs.reload()));
  EXPECT_EQ(names(*loaded), "torch;mace;");
}

TEST_P(Prefab, ClassDefaultsReachInstancesThroughThePrefab) {
  goblin->health = 100;
  publish();
  const std::string saved_as = save(spawn("goblin"));
  usual_health = 150;
  EXPECT_EQ(reopened(saved_as)->health, 150);
}

TEST_P(Prefab, InstancesShareAssetsWhichThePrefabKeepsAlive) {
  goblin->skin = (textures["hide"] = Root<Texture>(heap.create<Texture>())).ref();
  tain::set_asset_name(goblin->skin, "hide");
  publish();
  ASSERT_TRUE(succeeds(prefabs.load("goblin")));
  textures.clear();
  goblin = nullptr;
  heap.collect();
  EXPECT_EQ(tain::asset_name(spawn("goblin")->skin), "hide");
  EXPECT_EQ(heap.size(), 4U);
}

TEST_P(Prefab, ACloneOfAnInstanceIsAnInstanceAndAnUnpackedOneIsNot) {
  const Ref<Enemy> instance = spawn<Enemy>("goblin");
  ASSERT_TRUE(succeeds(tain::mark_override(instance, "health")));
  const Ref<Enemy> copy = tain::clone_graph(heap, instance).value_or(nullptr);
  EXPECT_EQ(listed(copy), "goblin=health;");
  ASSERT_TRUE(succeeds(tain::unpack(instance)));
  EXPECT_EQ(names(*later.load(save(instance))), "torch;club;");

  Ref<Enemy> root;
  EXPECT_TRUE(fails(format.load(root, save(copy), {.heap = &heap, .registry = &registry}),
                    ErrorCode::unsupported, ".prefabs"));
}

struct Sign : tain::Object {
  TAIN_CLASS(Sign, tain::bases<tain::Object>)
  TAIN_MEMBER(boards, saved) std::vector<std::map<std::string, std::string>> boards;
};

TEST_P(Prefab, AMapThatLooksLikeAReferenceStaysAMapInAnOverride) {
  ASSERT_TRUE(succeeds(registry.add<Sign>()));
  files["sign"] = save(heap.create<Sign>());
  const Ref<Sign> sign = spawn<Sign>("sign");
  sign->boards = {{{"$ref", "nowhere"}}, {{"$asset", "forbidden"}}};
  EXPECT_EQ(load<Sign>(save(sign))->boards, sign->boards);
}

TEST(PrefabJson, OverridesFollowFormerNamesAndBounds) {
  World world;
  world.files["rat"] = world.save(world.make<Enemy>("rat"));
  const std::string scene =
      R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$prefab": "rat", "overrides": [
      {"set": "hp", "value": 3}, {"set": "speed", "value": 99}]}}})";
  const Ref<Enemy> rat = world.load<Enemy>(scene);
  EXPECT_EQ(rat->health, 3);
  EXPECT_EQ(rat->speed, 50.0F);
  EXPECT_TRUE(world.report.contains("renamed objects[a].health")) << world.report;
  EXPECT_EQ(listed(rat), "rat=health;rat=speed;");

  Ref<Enemy> root;
  const std::size_t objects = world.heap.size();
  EXPECT_TRUE(
      fails(tain::json::load(root, replaced(scene, R"("set": "hp")", R"("put": "hp")"), world.options()),
            ErrorCode::wrong_type, "objects[a].overrides[0]"));
  EXPECT_TRUE(fails(
      tain::json::load(root,
                       replaced(scene, R"("speed", "value": 99)", R"("target", "value": {"$ref": "b?"})"),
                       world.options()),
      ErrorCode::bad_syntax, "is not an id"));
  EXPECT_EQ(world.heap.size(), objects);
}

TEST(PrefabJson, NestingPastItsLimitsIsRefused) {
  World world;
  const auto wrapping = [](int inner) {
    return R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {"a": {"$prefab": "p)" + std::to_string(inner) +
           R"("}}})";
  };
  world.files["p0"] = world.save(world.make("core"));
  for (int i = 1; i <= 32; ++i) world.files["p" + std::to_string(i)] = wrapping(i - 1);
  EXPECT_TRUE(fails(world.prefabs.instantiate("p32"), ErrorCode::limit, "deeper than 32"));
  EXPECT_EQ(world.spawn("p31")->name, "core");
}

}  // namespace stage::prefab_test

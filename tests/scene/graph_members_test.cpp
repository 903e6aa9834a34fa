// References behind setters, forms and migrations, and hooks that do more than they should.

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <tuple>

#include <tain/tain.hpp>

#include <tain/detail/value/links.hpp>

#include "scene/world.hpp"

namespace stage::members_test {

struct Leash {
  Ref<Entity> end;
};

struct Rules {
  int lives = 3;
};

}  // namespace stage::members_test

template <>
struct tain::Adapter<stage::members_test::Leash> {
  using Form = Ref<stage::Entity>;
  static Form to_form(const stage::members_test::Leash& leash) { return leash.end; }
  static stage::members_test::Leash from_form(Form end) { return {end}; }
};

namespace stage::members_test {

/// What a before_save hook does.
std::function<void()> on_save;

struct Keeper : Entity {
  TAIN_CLASS(Keeper, tain::bases<Entity>, versioned(1))
  TAIN_MEMBER(leash, saved) Leash leash;
  TAIN_MEMBER(best, saved) std::tuple<int, Ref<Entity>> best;
  TAIN_MEMBER(pinned, saved) Root<Entity> pinned;
  TAIN_MEMBER(notes, saved) tain::Tree notes;
  TAIN_MEMBER(rules, transient) const Rules* rules = nullptr;
  TAIN_MEMBER(pet, getter("pet"), saved) Ref<Entity> pet() const { return best_pet; }
  TAIN_MEMBER(set_pet, setter("pet")) void set_pet(Ref<Entity> given) { best_pet = given; }
  TAIN_MEMBER(best_pet, transient) Ref<Entity> best_pet;

  TAIN_MEMBER(saving, before_save) void saving() {
    if (on_save) on_save();
  }
  TAIN_MEMBER(rename, migrates_from(0)) static void rename(tain::Tree& tree) {
    if (const tain::Tree* const rope = tree.find("rope")) tree.set("leash", *rope);
    tree.erase("rope");
  }
};

struct GraphMembers : InBothFormats {
  GraphMembers() {
    on_save = nullptr;
    EXPECT_TRUE(succeeds(registry.add<Keeper>()));
  }

  Ref<Keeper> keeper = make<Keeper>("keeper");
};
INSTANTIATE_TEST_SUITE_P(Scene, GraphMembers, testing::Values(json, binary),
                         testing::PrintToStringParamName());

TEST_P(GraphMembers, FormsTuplesRootsAndSettersAreLinkedAndRemapped) {
  const Ref<Entity> dog = make("dog");
  const Rules rules;
  keeper->leash = {dog};
  keeper->best = {1, dog};
  keeper->pinned = dog;
  keeper->set_pet(dog);
  keeper->rules = &rules;
  keeper->notes.set("$ref", "nobody");
  const auto cloned = tain::clone_graph(heap, keeper);
  ASSERT_TRUE(succeeds(cloned));
  for (const Ref<Keeper> copy : {load<Keeper>(save(keeper)), *cloned}) {
    const Ref<Entity> other = copy->pet();
    EXPECT_TRUE(other != dog && other->name == "dog");
    EXPECT_TRUE(copy->leash.end == other && std::get<1>(copy->best) == other && copy->pinned == other);
    EXPECT_EQ(copy->notes.items()[0].as<std::string>(), "nobody");
  }
}

TEST_P(GraphMembers, AMigrationMovesAReference) {
  World typed;
  const Ref<Entity> old = typed.load(R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {
    "a": {"$type": "stage::Entity", "name": "dog", "children": [{"$ref": "b"}]},
    "b": {"$type": "stage::members_test::Keeper", "rope": {"$ref": "a"}}}})");
  const Ref<Entity> dog = load(save(old));
  EXPECT_EQ(report, "converted objects[b]: stage::members_test::Keeper was migrated from version 0 to 1\n");
  EXPECT_TRUE(tain::cast<Keeper>(dog->children.at(0))->leash.end == dog);
}

TEST_P(GraphMembers, AHookMayCreateSaveAndLoad) {
  on_save = [&] { keeper->children = {load(save(make("late")))}; };
  EXPECT_EQ(load(save(keeper))->children.at(0)->name, "late");
}

TEST_P(GraphMembers, AHookThatDestroysAnAssetFailsTheSave) {
  const Ref<Entity> level = make("level");
  level->children.emplace_back(make("room"))->children.emplace_back(keeper);
  level->skin = heap.create<Texture>();
  tain::set_asset_name(level->skin, "grass");
  on_save = [&] { heap.destroy(level->skin); };
  EXPECT_TRUE(fails(format.save(level, {}), ErrorCode::not_found, "a before_save hook destroyed"));
}

TEST_P(GraphMembers, AnObjectInPlaceOfItsRefIsRefusedIfAReferenceLeadsBack) {
  const Ref<Entity> level = make("level");
  const Ref<Enemy> child = make<Enemy>("child", level);
  EXPECT_TRUE(fails(format.save(*level, {}), ErrorCode::unsupported, "save a Ref to it"));
  child->parent = nullptr;
  EXPECT_TRUE(succeeds(format.save(*level, {})));
  child->target = level;
  EXPECT_TRUE(fails(format.save(*level, {}), ErrorCode::unsupported, "save a Ref to it"));
}

#if defined(__cpp_exceptions)
TEST_P(GraphMembers, AnExceptionLeavesNoObjectAndAHeapThatCollects) {
  keeper->skin = heap.create<Texture>();
  tain::set_asset_name(keeper->skin, "grass");
  const std::string saved_as = save(keeper);
  assets = [](std::string_view /*unused*/) -> Ref<tain::Object> { throw std::runtime_error("disk"); };
  EXPECT_THROW(load(saved_as), std::runtime_error);
  EXPECT_EQ(heap.size(), 2U);
  on_save = [] { throw std::runtime_error("hook"); };
  EXPECT_THROW((void)save(keeper), std::runtime_error);
  heap.collect();
  EXPECT_EQ(heap.size(), 0U);
}
#endif

struct SlotOnly {
  TAIN_CLASS(SlotOnly)
  TAIN_MEMBER(slot, saved) int slot = 0;
};

TEST_P(GraphMembers, AStructThatHasLostItsRefReportsWhatItDrops) {
  SaveGame game;
  game.slot = 3;
  game.level = make("level");
  SlotOnly now;
  const auto loaded = format.load(now, save(game), options());
  ASSERT_TRUE(succeeds(loaded));
  EXPECT_EQ(now.slot, 3);
  EXPECT_TRUE(loaded->to_string().contains("dropped root.level")) << loaded->to_string();
  EXPECT_TRUE(loaded->to_string().contains("nothing refers to it"));

  Ref<Entity> root;
  EXPECT_TRUE(fails(format.load(root, save(now), options()), ErrorCode::wrong_type, "reference"));
}

TEST(GraphEdit, ALiveReferenceNeverGetsIntoAUsersTree) {
  World world;
  tain::Tree list;
  tain::detail::make_link(tain::detail::raw(list.push_back({})), raw(world.make("a")), false);
  EXPECT_TRUE(fails(list.as<tain::Tree>(), ErrorCode::wrong_type, "a Tree cannot hold a reference"));
}

TEST(GraphEdit, TheTextNullClearsAReference) {
  World world;
  const Ref<Enemy> enemy = world.make<Enemy>("enemy");
  enemy->target = enemy;
  EXPECT_TRUE(fails(tain::set_text(*enemy, "target", "boss"), ErrorCode::wrong_type, "null"));
  EXPECT_TRUE(succeeds(tain::set_text(*enemy, "target", "null")));
  EXPECT_FALSE(enemy->target);
}

}  // namespace stage::members_test

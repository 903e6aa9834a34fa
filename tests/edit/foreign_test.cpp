// Tags and extras in scenes, patches, prefabs, merges and the history.
#include <string>
#include <string_view>
#include <variant>

#include <tain/edit.hpp>
#include <tain/scene.hpp>

#include "schema/foreign_types.hpp"
#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace edit_foreign_test {

using namespace foreign_types;
using formats::Lines;
using formats::notes;
using formats::problem;

std::string brief(tain::View object) {
  const tain::Result<std::string> json = tain::json::save(object, {.omit_defaults = true, .pretty = false});
  return json ? *json : json.error().message();
}

std::string scene_of(std::string_view objects) {
  return R"({"$scene":1,"root":{"$ref":"2"},"objects":{"2":)" + std::string(objects) + "}}";
}

TEST(ForeignScene, WhatThisBuildLacksIsKeptInsideTaggedValues) {
  const std::string scene = scene_of(
      R"({"$type":"StageActor","shape":{"type":"Box","size":2,"bevel":3},"props":{"a":[{"type":"Box","gloss":1}]},)"
      R"("lights":[{"lumens":9,"kind":"Laser"},{"kind":"Spot","angle":5,"gobo":"star"}],"key":{"kind":"Laser"}})");
  tain::Heap heap;
  const tain::LoadOptions options{.heap = &heap, .registry = &foreign_registry()};
  tain::Root<StageActor> stage;
  EXPECT_EQ(notes(tain::json::load(stage, scene, options)).size(), 5U);
  ASSERT_TRUE(stage);
  EXPECT_EQ(stage->lights.size(), 1U);
  EXPECT_EQ(brief(stage), scene);
  tain::Root<StageActor> again;
  ASSERT_TRUE(tain::binary::load(again, tain::binary::save(stage).value(), options));
  EXPECT_EQ(brief(again), scene);
  stage->shape = Ball{};
  EXPECT_TRUE(brief(stage).contains(R"("shape":{"type":"Ball","$version":1},)")) << brief(stage);
}

TEST(ForeignScene, AnUnknownReferenceKeepsItsObjectAndIsNoExtra) {
  const std::string scene =
      scene_of(R"({"$type":"ChestActor","lamp":{"$ref":"3"},"colour":"red"},"3":{"$type":"Light"})");
  tain::Heap heap;
  tain::Root<ChestActor> chest;
  ASSERT_EQ(notes(tain::json::load(chest, scene, {.heap = &heap, .registry = &foreign_registry()})).size(),
            1U);
  EXPECT_EQ(brief(chest->rest), R"({"colour":"red"})");
  heap.collect();
  EXPECT_EQ(brief(chest), scene);
}

TEST(ForeignPatch, ItCarriesTaggedValuesAndExtrasBothWays) {
  Stage from;
  Stage to;
  ASSERT_TRUE(tain::json::load(
      to,
      R"({"shape": {"type": "Ball", "$version": 1, "spin": 12345678901234567890123}, "lights": [{"kind": "Spot"}],
              "props": {"a": [{"type": "Ball", "$version": 1, "rest": 1}]}})",
      {.registry = &foreign_registry()}));
  const tain::Patch patch = tain::diff(from, to).value();
  EXPECT_EQ(notes(tain::apply(from, patch)), Lines{});
  EXPECT_TRUE(tain::equal(from, to)) << brief(from);
  EXPECT_EQ(notes(tain::apply(from, tain::invert(patch))), Lines{});
  EXPECT_EQ(brief(from), "{}");
}

struct Priced {
  TAIN_CLASS(Priced, named("Item"))
  TAIN_MEMBER(price, saved) int price = 0;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};

TEST(ForeignPatch, AKeyThatHasBeenDeclaredSinceLeavesTheExtras) {
  const std::vector<Item> none;
  std::vector<Item> one(1);
  one[0].extras.set("price", 30);
  one[0].extras.set("colour", "red");
  std::vector<Priced> later;
  ASSERT_EQ(problem(tain::apply(later, tain::diff(none, one).value())), "");
  EXPECT_EQ(brief(later), R"([{"price":30,"colour":"red"}])");
}

TEST(ForeignUndo, ItRestoresExtrasEvenIfTheyCouldNotBeSaved) {
  tain::Heap heap;
  const tain::Root<ChestActor> chest(heap.create<ChestActor>());
  chest->items.resize(3);
  chest->items[0].extras.set("owner", 1);
  chest->items[1].extras = tain::Tree::object();
  chest->items[2].extras = 4;
  const std::string before = tain::get_text(*chest, "items").value();
  tain::History history(heap, foreign_registry());
  EXPECT_EQ(problem(history.set_text(chest, "rest", "{a=1.50}")), "");
  EXPECT_EQ(problem(history.set_text(chest, "items", "[]")), "");
  EXPECT_EQ(brief(*chest), R"({"a":1.50})");
  ASSERT_TRUE(history.undo() && history.undo());
  EXPECT_EQ(tain::get_text(*chest, "items"), before);
  EXPECT_EQ(chest->rest.kind(), tain::TreeKind::null);
}

TEST(ForeignPrefab, OverridesOfTaggedValuesAndExtrasAreSavedAndLoaded) {
  const scratch::Folder folder;
  scratch::put(
      folder / "stage.json",
      scene_of(
          R"({"$type":"StageActor","props":{"a":[{"type":"Box"},{"type":"Ball","$version":1,"spin":1}]}})"));
  tain::Heap heap;
  tain::Prefabs prefabs(heap, foreign_registry(), tain::json::prefab_folder(folder / ""));
  const tain::Root<StageActor> stage(prefabs.instantiate<StageActor>("stage").value());
  stage->shape.emplace<Ball>().rest.set("bounce", 2);
  stage->lights.push_back(tain::make_unique<Spot>());
  EXPECT_EQ(problem(tain::set(*stage, "props[a][0][Box].size", 8)), "");
  EXPECT_EQ(problem(tain::set_text(*stage, "props[a][1][Ball].rest", "{spin=2}")), "");
  EXPECT_EQ(tain::overrides(stage).value().size(), 4U);
  for (const formats::Format& format : std::span(formats::all).subspan(1)) {
    tain::Root<StageActor> again;
    ASSERT_EQ(notes(format.load(again, format.save(stage, {}).value(),
                                {.heap = &heap, .registry = &foreign_registry(), .prefabs = &prefabs})),
              Lines{});
    EXPECT_TRUE(tain::equal(*again, *stage)) << brief(*again);
  }
  EXPECT_EQ(notes(prefabs.apply(stage)), Lines{});
  EXPECT_TRUE(scratch::contents(folder / "stage.json").contains(R"("kind": "Spot")"));
}

struct LaterChest : tain::Object {
  TAIN_CLASS(LaterChest, named("ChestActor"), retired("weight"))
  TAIN_MEMBER(price, saved) int price = 0;
  TAIN_MEMBER(shape, saved, tagged_by("type")) Shape shape;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};

TEST(ForeignPrefab, AnOverriddenKeyThatHasBeenDeclaredOrRetiredSinceLeavesTheExtras) {
  const scratch::Folder folder;
  scratch::put(folder / "chest.json", scene_of(R"({"$type":"ChestActor","price":10})"));
  tain::Heap heap;
  tain::Prefabs prefabs(heap, foreign_registry(), tain::json::prefab_folder(folder / ""));
  const tain::Root<ChestActor> chest(prefabs.instantiate<ChestActor>("chest").value());
  const tain::Root<ChestActor> plain(heap.create<ChestActor>());
  ASSERT_TRUE(tain::json::load(chest->rest,
                               R"({"price":30,"weight":2,"shape":{"type":"Box","size":4},"hue":"red"})"));
  constexpr std::string_view expected = R"({"price":30,"shape":{"type":"Box","size":4},"hue":"red"})";
  tain::Registry types;
  ASSERT_TRUE(types.add<LaterChest>());
  tain::Prefabs later_prefabs(heap, types, tain::json::prefab_folder(folder / ""));
  const tain::LoadOptions options{.heap = &heap, .registry = &types, .prefabs = &later_prefabs};
  for (const formats::Format& format : std::span(formats::all).subspan(1)) {
    tain::Root<LaterChest> later;
    ASSERT_EQ(notes(format.load(later, format.save(chest, {}).value(), options)).size(), 1U);
    EXPECT_EQ(brief(*later), expected);
    tain::Root<LaterChest> again;
    ASSERT_EQ(notes(format.load(again, format.save(later, {}).value(), options)), Lines{});
    EXPECT_EQ(brief(*again), expected);
  }
  const tain::Root<LaterChest> patched(heap.create<LaterChest>());
  ASSERT_EQ(problem(tain::apply(*patched, tain::diff(*plain, *chest).value())), "");
  EXPECT_EQ(brief(*patched), expected);
}

TEST(ForeignMerge, AnotherClassConflictsAsAWholeWithAnEditOfTheOldOne) {
  const auto merged = [](std::string_view ours, std::string_view theirs) {
    const tain::json::Merged result =
        tain::json::merge(R"({"type":"Box","size":1,"mass":1})", ours, theirs).value();
    return result.text + " " + std::to_string(result.conflicts.size());
  };
  constexpr std::string_view ball = R"({"type":"Ball","radius":2,"mass":1})";
  EXPECT_EQ(merged(R"({"type":"Box","size":5,"mass":1})", ball), R"({"type":"Box","size":5,"mass":1} 1)");
  EXPECT_EQ(merged(ball, R"({"type":"Box","size":1,"mass":1,"bevel":1})"), std::string(ball) + " 1");
  EXPECT_EQ(merged(ball, R"({"type":"Cone","height":3,"mass":1})"), std::string(ball) + " 1");
  EXPECT_EQ(merged(ball, R"({"type":"Box","size":1,"mass":4})"), R"({"type":"Ball","radius":2,"mass":4} 0)");
  EXPECT_EQ(merged(R"({"type":"Box","size":5,"mass":1})", R"({"type":"Box","size":1,"mass":4})"),
            R"({"type":"Box","size":5,"mass":4} 0)");
}

}  // namespace edit_foreign_test

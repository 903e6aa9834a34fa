// Two people edit one scene, and the merge of their files opens with the work of both.

#include <algorithm>
#include <string>
#include <tuple>

#include "scene/merge_fixtures.hpp"
#include "support/knots.hpp"

namespace stage::merge_test {

using namespace merge_fixtures;

TEST(SceneMerge, ADeletionAgainstAnEditOrANewReferenceLeavesOursWhole) {
  const Edit lighting = [](World&, Ref<Entity> level) {
    named(level, "table")->parts.push_back(tain::make_unique<Light>());
  };
  const Edit aiming = [](World&, Ref<Entity> level) { boss_in(level).target = named(level, "lamp"); };
  const Edit listing = [](World&, Ref<Entity> level) {
    boss_in(level).children.push_back(named(level, "lamp"));
  };
  for (const bool omit_defaults : {false, true}) {
    const Team team(omit_defaults);
    for (const Edit& edit : {lighting, aiming}) {
      team.expect_ours(edit, removing("room"));
      team.expect_ours(removing("room"), edit);
      team.expect_ours(edit, removing("table"));
    }
    team.expect_ours(listing, removing("lamp"));
    if (!omit_defaults) team.expect_ours(removing("lamp"), listing);
    team.expect_both(removing("lamp"), removing("boss"));
  }
}

TEST(SceneMerge, SoDoesRemovingAnObjectFromAnInstance) {
  const Edit removal = [](World&, Ref<Entity> level) {
    std::erase(chest_in(level).children, named(level, "lid"));
  };
  const Edit renaming = [](World&, Ref<Entity> level) { named(level, "lid")->name = "top"; };
  const Edit aiming = [](World&, Ref<Entity> level) { boss_in(level).target = named(level, "lid"); };
  const Team team;
  for (const Edit& edit : {renaming, aiming}) {
    team.expect_ours(edit, removal);
    team.expect_ours(removal, edit);
  }
}

TEST(SceneMerge, NoMoveTakesAnObjectOutOfTheScene) {
  const auto moving = [](const char* name, const char* into) -> Edit {
    return [=](World& world, Ref<Entity> level) {
      const Ref<Entity> moved = named(level, name);
      removing(name)(world, level);
      named(level, into)->children.push_back(moved);
      moved->parent = named(level, into);
    };
  };
  for (const bool omit_defaults : {false, true}) {
    const Team team(omit_defaults);
    for (const auto& [ours, theirs] : {std::pair(moving("boss", "lamp"), moving("room", "boss")),
                                       {moving("room", "boss"), moving("boss", "lamp")},
                                       {removing("room"), moving("boss", "table")},
                                       {moving("boss", "table"), removing("room")}}) {
      const tain::json::Merged merged = team.merge(ours, theirs);
      EXPECT_FALSE(merged.conflicts.empty());
      team.expect_opens_as(merged.text, team.edited(team.base, ours));
    }
    team.expect_ours(moving("boss", "room"), moving("room", "boss"), 2);
    team.expect_both(moving("boss", "room"), moving("lamp", "boss"));
  }
}

TEST(SceneMerge, AnObjectThatEachSideLetsGoOfOnceIsAConflictOnlyIfItWasChanged) {
  const auto scene = [](const std::string& x, const std::string& y, const std::string& value) {
    return R"({"$scene":1,"root":{"x":)" + x + R"(,"y":)" + y + R"(},"objects":{"a":{"$type":"A","n":)" +
           value + "}}}";
  };
  const std::string a = R"({"$ref":"a"})";
  const std::string base = scene(a, a, "1");
  const std::string theirs = scene(a, "null", "1");
  EXPECT_EQ(Team::paths_of(tain::json::merge(base, scene("null", a, "1"), theirs).value()), "");
  const auto merged = tain::json::merge(base, scene("null", a, "2"), theirs).value();
  EXPECT_EQ(merged.text, scene("null", a, "2"));
  EXPECT_EQ(merged.conflicts.size(), 1U);
}

TEST(SceneMerge, ANewReferenceInTheRootValueKeepsAnObjectThatTheirsHasDeleted) {
  const std::string ours = R"({"$scene":1,"root":{"x":{"$ref":"a"},"y":{"$ref":"a"}},"objects":{"a":{}}})";
  const auto merged = tain::json::merge(replaced(ours, R"("y":{"$ref":"a"})", R"("y":null)"), ours,
                                        R"({"$scene":1,"root":{"x":null,"y":null},"objects":{}})")
                          .value();
  EXPECT_EQ(merged.text, ours);
  EXPECT_EQ(merged.conflicts.size(), 1U);
}

TEST(SceneMerge, ANewReferenceNeverLeadsToAnObjectOfAnotherType) {
  const auto scene = [](const char* type, const char* link) {
    return std::string(
               R"({"$scene":1,"root":{"$ref":"a"},"objects":{"a":{"$type":"A","old":{"$ref":"b"},"new":)") +
           link + R"(},"b":{)" + type + "}}}";
  };
  for (const auto& [before, after, link] : {std::tuple(R"("$type":"B")", R"("$type":"C")", R"({"$ref":"b"})"),
                                            {R"("$prefab":"p")", R"("$type":"C")", R"({"$ref":"b/part"})"}}) {
    for (const auto& [ours, theirs] : {std::pair(scene(before, link), scene(after, "null")),
                                       {scene(after, "null"), scene(before, link)}}) {
      const auto merged = tain::json::merge(scene(before, "null"), ours, theirs).value();
      EXPECT_EQ(merged.text, ours);
      EXPECT_EQ(merged.conflicts.size(), 1U);
    }
  }
}

TEST(SceneMerge, DifferentObjectsThatGotOneIdBothStay) {
  const auto scene = [](const std::string& children, const std::string& objects) {
    return R"({"$scene":1,"root":{"$ref":"z"},"objects":{)" + objects +
           R"("z":{"$type":"stage::Entity","children":[)" + children + "]}}}";
  };
  // The two holders are equal but for what they refer to.
  const auto adding = [&](const std::string& name) {
    return scene(R"({"$ref":"a"},{"$ref":"c"})",
                 R"("a":{"$type":"stage::Entity","name":"box","children":[{"$ref":"B"}]},
      "b":{"$type":"stage::Entity","name":")" +
                     name + R"("},"c":{"$type":"stage::Entity","name":"same"},)");
  };
  const auto merged = tain::json::merge(scene("", ""), adding("cat"), adding("dog")).value();
  World world;
  EXPECT_EQ(picture(world.load(merged.text)), "(box(cat))(box(dog))(same)");
  EXPECT_EQ(world.report + Team::paths_of(merged), "");
}

TEST(SceneMerge, AValueMergesWithTheSceneThatItHasBecome) {
  World world;
  const std::string base = world.save(SaveGame{});
  const auto merged =
      tain::json::merge(base, world.save(SaveGame{.slot = 2, .level = {}}),
                        world.save(SaveGame{.slot = 0, .level = Root<Entity>(world.make("cave"))}))
          .value();
  SaveGame game;
  ASSERT_TRUE(succeeds(tain::json::load(game, merged.text, world.options())));
  EXPECT_EQ(std::to_string(game.slot) + picture(game.level.ref()) + Team::paths_of(merged), "2cave");
}

TEST(SceneMerge, OverridesMergeByWhatTheyOverride) {
  const auto in_chest = [](void (*edit)(Chest&)) -> Edit {
    return [edit](World&, Ref<Entity> level) { edit(chest_in(level)); };
  };
  const Edit more_gems = in_chest([](Chest& chest) {
    std::ranges::find(chest.items, std::string("gem"), &prefab_fixtures::Item::name)->count = 7;
  });
  const Edit no_coin = in_chest([](Chest& chest) { chest.items.erase(chest.items.begin()); });
  const Edit no_gem = in_chest([](Chest& chest) { chest.items.erase(chest.items.begin() + 1); });
  const Edit sword = in_chest([](Chest& chest) { chest.items.push_back({"sword", 1}); });
  const Edit bow = in_chest([](Chest& chest) { chest.items.push_back({"bow", 1}); });
  const Edit heavy = in_chest([](Chest& chest) { chest.set_weight(5); });
  const Edit heavier = in_chest([](Chest& chest) { chest.set_weight(6); });
  const Edit oil = in_chest([](Chest& chest) { chest.stock["oil"] = 1; });
  const Edit more_oil = in_chest([](Chest& chest) { chest.stock["oil"] = 2; });
  const auto without = [](const char* name) -> Edit {
    return [name](World&, Ref<Entity> level) { std::erase(chest_in(level).children, named(level, name)); };
  };
  Team team;
  team.expect_both(no_coin, more_gems);
  team.expect_both(more_gems, no_coin);
  team.expect_both(sword, bow);
  team.expect_both(no_coin, bow);
  team.expect_both(without("lid"), without("lock"));
  team.expect_ours(heavy, heavier);
  team.expect_ours(oil, more_oil);
  team.expect_ours(no_gem, more_gems);
  team.expect_ours(more_gems, no_gem);
  EXPECT_EQ(team.merge(heavy, oil).text, team.edited(team.edited(team.base, heavy), oil));
  team.base = team.edited(team.base, heavy);
  team.expect_both(in_chest([](Chest& chest) { chest.set_weight(0); }), oil);
  team.base = team.edited(team.base, more_gems);
  team.expect_both(no_coin, in_chest([](Chest& chest) {
                     std::ranges::find(chest.items, std::string("gem"), &prefab_fixtures::Item::name)->count =
                         9;
                   }));
}

TEST(SceneMerge, AnOverrideByIndexAloneConflictsWithAShiftOfItsList) {
  const auto scene = [](const std::string& overrides) {
    return R"({"$scene":1,"root":{"$ref":"a"},"objects":{"a":{"$prefab":"p","overrides":[)" + overrides +
           "]}}}";
  };
  const std::string erase = scene(R"({"erase":"items[0]","value":1})");
  const std::string set = scene(R"({"set":"items[1].count","value":5})");
  const std::string whole = scene(R"({"set":"items","value":[]})");
  for (const auto& [ours, theirs] : {std::pair(erase, set), {set, erase}, {whole, set}, {set, whole}}) {
    const auto merged = tain::json::merge(scene(""), ours, theirs).value();
    EXPECT_EQ(merged.text, ours);
    EXPECT_EQ(merged.conflicts.size(), 1U);
  }
}

TEST(SceneMerge, SharedObjectsAreKnownWhateverTheirNumbersAndPlaces) {
  using knots::Rope;
  const knots::Untie untie;
  const auto saved = [](std::initializer_list<void (*)(Rope&)> edits) {
    Rope rope{knots::knot(1), nullptr, {{"a", knots::knot(2)}, {"c", knots::knot(3)}}};
    rope.right = rope.left;
    rope.by_name["b"] = rope.by_name["a"];
    for (const auto edit : edits) edit(rope);
    return tain::json::save(rope).value();
  };
  void (*const edits[])(Rope&) = {
      [](Rope& rope) { rope.left = nullptr; },
      [](Rope& rope) { rope.right->value = 10; },
      [](Rope& rope) { rope.by_name["0"] = rope.by_name["c"]; },
      [](Rope& rope) { rope.by_name["c"]->value = 30; },
      [](Rope& rope) { rope.by_name["b"]->back = rope.right; },
      [](Rope& rope) { rope.by_name["b"]->ends.push_back(rope.by_name["b"]); },
      [](Rope& rope) { rope.by_name["x"] = rope.by_name["y"] = knots::knot(4); },
      [](Rope& rope) { rope.by_name["v"] = rope.by_name["w"] = knots::knot(5); },
  };
  for (std::size_t i = 0; i < std::size(edits) * std::size(edits); ++i) {
    const auto ours = edits[i / std::size(edits)];
    const auto theirs = edits[i % std::size(edits)];
    if (ours == theirs) continue;
    const auto merged = tain::json::merge(saved({}), saved({ours}), saved({theirs})).value();
    EXPECT_EQ(Team::paths_of(merged) + merged.text, saved({ours, theirs})) << i;
  }
  const auto dropping = [](Rope& rope) { rope.left = rope.right = nullptr; };
  for (const auto& [ours, theirs] :
       {std::pair(saved({dropping}), saved({edits[1]})), {saved({edits[1]}), saved({dropping})}}) {
    const auto merged = tain::json::merge(saved({}), ours, theirs).value();
    EXPECT_EQ(merged.text, ours);
    EXPECT_FALSE(merged.conflicts.empty());
  }
}

}  // namespace stage::merge_test

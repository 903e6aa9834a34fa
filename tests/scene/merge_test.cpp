// Two people edit one scene, and the merge of their files opens with the work of both.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "scene/prefab_fixtures.hpp"
#include "support/knots.hpp"

namespace stage::merge_test {

using prefab_fixtures::Chest;
using Edit = std::function<void(World&, Ref<Entity>)>;

Ref<Entity> named(Ref<Entity> root, std::string_view name) {
  if (!root || root->name == name) return root;
  for (const Ref<Entity> child : root->children) {
    if (const Ref<Entity> found = named(child, name)) return found;
  }
  return {};
}

Enemy& boss_in(Ref<Entity> level) { return *tain::cast<Enemy>(named(level, "boss")); }
Chest& chest_in(Ref<Entity> level) { return *tain::cast<Chest>(named(level, "chest")); }

Edit removing(const char* name) {
  return [name](World&, Ref<Entity> level) {
    const Ref<Entity> entity = named(level, name);
    std::erase(entity->parent.lock()->children, entity);
  };
}

/// Without ids, which depend on who saved an object first.
std::string picture(Ref<Entity> entity) {
  if (!entity) return "null";
  std::string text = entity->name;
  for (const auto& part : entity->parts) {
    const auto* const light = tain::cast<Light>(part.get());
    text += light != nullptr ? " light" + std::to_string(static_cast<int>(light->radius)) : " aim";
  }
  if (const Ref<Enemy> enemy = tain::cast<Enemy>(entity))
    text += " " + std::to_string(enemy->health) + ">" + (enemy->target ? enemy->target->name : "");
  if (const Ref<Chest> chest = tain::cast<Chest>(entity)) text += chest->contents();
  for (const Ref<Entity> child : entity->children) text += "(" + picture(child) + ")";
  return text;
}

/// A level, in which `chest` is an instance. Each edit of it happens in a heap of its own.
class Team {
 public:
  explicit Team(bool omit_defaults = false) : options_{.omit_defaults = omit_defaults} {
    World world;
    EXPECT_TRUE(succeeds(world.registry.add<Chest>()));
    const Ref<Chest> chest = world.make<Chest>("chest");
    chest->items = {{"coin", 1}, {"gem", 1}, {"rope", 1}};
    chest->stock = {{"salt", 1}};
    chest->parts.push_back(tain::make_unique<Light>());
    world.make("lid", chest);
    world.make("lock", chest);
    files_["chest"] = world.files["chest"] = world.save(chest, {.omit_defaults = true});
    const Ref<Entity> level = world.make("level");
    world.make("lamp", world.make("table", world.make("room", level)));
    world.make<Enemy>("boss", level);
    level->children.push_back(world.spawn("chest"));
    base = world.save(level, options_);
  }

  [[nodiscard]] std::string edited(const std::string& text, const Edit& edit) const {
    World world;
    const Ref<Entity> level = open(world, text);
    edit(world, level);
    return world.save(level, options_);
  }

  Ref<Entity> open(World& world, const std::string& text) const {
    EXPECT_TRUE(succeeds(world.registry.add<Chest>()));
    world.files = files_;
    return world.load(text);
  }

  [[nodiscard]] tain::json::Merged merge(const Edit& ours, const Edit& theirs) const {
    return tain::json::merge(base, edited(base, ours), edited(base, theirs)).value();
  }

  /// The merge has no conflict, and is what the two edits make one after the other.
  void expect_both(const Edit& ours, const Edit& theirs) const {
    const tain::json::Merged merged = merge(ours, theirs);
    EXPECT_EQ(paths_of(merged), "");
    expect_opens_as(merged.text, edited(edited(base, ours), theirs));
  }

  /// The merge reports `conflicts` places, and is as if only ours had been made.
  void expect_ours(const Edit& ours, const Edit& theirs, std::size_t conflicts = 1) const {
    const tain::json::Merged merged = merge(ours, theirs);
    EXPECT_EQ(merged.conflicts.size(), conflicts) << paths_of(merged);
    expect_opens_as(merged.text, edited(base, ours));
  }

  void expect_opens_as(const std::string& merged, const std::string& expected) const {
    World one;
    World other;
    EXPECT_EQ(picture(open(one, merged)), picture(open(other, expected))) << merged;
    EXPECT_EQ(one.report, "") << merged;
  }

  static std::string paths_of(const tain::json::Merged& merged) {
    std::string text;
    for (const tain::json::Conflict& conflict : merged.conflicts) text += conflict.to_string() + "\n";
    return text;
  }

  std::string base;

 private:
  tain::SaveOptions options_;
  std::map<std::string, std::string, std::less<>> files_;
};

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
  const Edit more_gems = in_chest(
      [](Chest& chest) { std::ranges::find(chest.items, "gem", &prefab_fixtures::Item::name)->count = 7; });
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
                     std::ranges::find(chest.items, "gem", &prefab_fixtures::Item::name)->count = 9;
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

/// Deals out edits so that no two touch the same thing, and each finds its place whatever the others do.
class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed) : random_(seed) {}

  static void furnish(World& world, Ref<Entity> level) {
    for (const char* const name : {"box", "crate"}) {
      const Ref<Chest> chest = world.make<Chest>(name, level);
      chest->items = {{"coin", 1}, {"gem", 1}, {"rope", 1}};
      chest->stock = {{"salt", 1}};
      chest->parts.push_back(tain::make_unique<Light>());
    }
    for (const char* const name : {"coin", "gem", "rope"}) world.make(name, named(level, "room"));
  }

  /// With `disjoint` false, the two sides may edit the same things.
  Edit next(bool disjoint) {
    if (!disjoint) taken_.clear();
    std::vector<Edit> edits;
    for (std::size_t i = 1 + below(6); i > 0; --i) {
      if (Edit edit = one()) edits.push_back(std::move(edit));
    }
    return [edits](World& world, Ref<Entity> level) {
      for (const Edit& edit : edits) edit(world, level);
    };
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  Edit one() {
    const std::string owner = std::array{"box", "crate", "chest"}[below(3)];
    const std::string item = std::array{"coin", "gem", "rope"}[below(3)];
    const int number = ++count_;
    const std::string fresh = "new" + std::to_string(number);
    const auto unless_taken = [&](const std::string& what, auto edit) -> Edit {
      if (!taken_.insert(what).second) return {};
      return [=](World& world, Ref<Entity> level) {
        edit(world, level, *tain::cast<Chest>(named(level, owner)));
      };
    };
    const auto find = [item](Chest& chest) {
      return std::ranges::find(chest.items, item, &prefab_fixtures::Item::name);
    };
    switch (below(12)) {
      case 0:
        return unless_taken(owner + item,
                            [=](World&, Ref<Entity>, Chest& chest) { find(chest)->count = number; });
      case 1:
        // One always stays, since a list that `omit_defaults` leaves out tells less.
        if (item == "rope") return {};
        return unless_taken(owner + item,
                            [=](World&, Ref<Entity>, Chest& chest) { chest.items.erase(find(chest)); });
      case 2:
        return unless_taken(
            fresh, [=](World&, Ref<Entity>, Chest& chest) { chest.items.push_back({fresh, number}); });
      case 3:
        return unless_taken(owner + "front", [=](World&, Ref<Entity>, Chest& chest) {
          chest.items.insert(chest.items.begin(), {fresh, number});
        });
      case 4:
        return unless_taken(fresh, [=](World&, Ref<Entity>, Chest& chest) { chest.stock[fresh] = number; });
      case 5:
        return unless_taken(owner + "key", [=](World&, Ref<Entity>, Chest& chest) { chest.key = fresh; });
      case 6:
        return unless_taken(owner + "light", [=](World&, Ref<Entity>, Chest& chest) {
          part_of<Light>(chest)->radius = static_cast<float>(number);
        });
      case 7:
        return unless_taken(owner + "aim", [](World&, Ref<Entity>, Chest& chest) {
          chest.parts.push_back(tain::make_unique<Aim>());
        });
      case 8:
        return unless_taken(
            item, [=](World& world, Ref<Entity> level, Chest&) { removing(item.c_str())(world, level); });
      case 9:
        return unless_taken(item, [=](World&, Ref<Entity> level, Chest&) {
          boss_in(level).children.push_back(named(level, item));
        });
      case 10:
        return unless_taken("health",
                            [=](World&, Ref<Entity> level, Chest&) { boss_in(level).health = number; });
      default:
        return unless_taken(fresh, [=](World& world, Ref<Entity> level, Chest&) {
          world.make(fresh + "x", world.make<Enemy>(fresh, named(level, owner)));
        });
    }
  }

  std::mt19937 random_;
  std::set<std::string> taken_;
  int count_ = 1;
};

#ifndef TAIN_MERGE_SEEDS
#define TAIN_MERGE_SEEDS 40
#endif

TEST(SceneMerge, RandomDisjointEditsMergeAsIfMadeOneAfterTheOther) {
  for (unsigned seed = 0; seed < TAIN_MERGE_SEEDS && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Team team(seed % 2 == 1);
    team.base = team.edited(team.base, &RandomEdits::furnish);
    RandomEdits edits(seed);
    if (seed % 4 >= 2) team.base = team.edited(team.base, edits.next(true));
    const Edit ours = edits.next(true);
    team.expect_both(ours, edits.next(true));
  }
}

TEST(SceneMerge, RandomEditsOfTheSameThingsStillOpen) {
  for (unsigned seed = 0; seed < TAIN_MERGE_SEEDS && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Team team(seed % 2 == 1);
    team.base = team.edited(team.base, &RandomEdits::furnish);
    RandomEdits edits(seed);
    const Edit ours = edits.next(false);
    const tain::json::Merged merged = team.merge(ours, edits.next(false));
    World world;
    team.open(world, merged.text);
    EXPECT_EQ(world.report, "") << merged.text;
  }
}

}  // namespace stage::merge_test

// to_tree and from_tree, which are JSON's save and load without the text.

#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <tain/heap.hpp>
#include <tain/json.hpp>

#include "support/knots.hpp"
#include "support/outcome.hpp"
#include "support/player.hpp"
#include "support/textures.hpp"

namespace json_to_tree_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

struct Spell {
  TAIN_CLASS(Spell, versioned(1))
  TAIN_MEMBER(cost, saved) int cost = 0;
  TAIN_MEMBER(colour, saved, as_number) Colour colour = Colour::blue;
  TAIN_MEMBER(caster, saved) std::vector<tain::Ref<Circle>> caster{nullptr};
  TAIN_MEMBER(from_mana, migrates_from(0)) static void from_mana(tain::Tree& tree) {
    tree.set("cost", *tree.find("mana"));
    tree.erase("mana");
  }
  TAIN_MEMBER(saving, before_save) void saving() { ++saves; }
  TAIN_MEMBER(loaded, after_load) void loaded() { ++loads; }
  int saves = 0;
  int loads = 0;
};

tain::Tree parsed(std::string_view json) {
  tain::Tree tree;
  EXPECT_TRUE(succeeds(tain::json::load(tree, json)));
  return tree;
}

void expect_as_json(tain::View object, const tain::SaveOptions& options = {}) {
  const tain::Result<tain::Tree> tree = tain::to_tree(object, options);
  ASSERT_TRUE(succeeds(tree));
  const std::string json = text_of(tain::json::save(object, options));
  EXPECT_TRUE(same_tree(*tree, parsed(json)));
  EXPECT_EQ(text_of(tain::json::save(*tree)), json);
}

TEST(ToTree, GivesWhatJsonHolds) {
  Everything all = full();
  all.lists.range = {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()};
  expect_as_json(all);
  expect_as_json(Player{.health = 3, .at = {}, .items = {}}, {.omit_defaults = true});
  Spell spell;
  expect_as_json(spell);
  EXPECT_EQ(spell.saves, 2);
  expect_as_json(-0.0);
}

TEST(ToTree, ComesBackThroughFromTree) {
  tain::Registry registry;
  ASSERT_TRUE((registry.add<Circle, Square>()));
  const tain::Tree tree = tain::to_tree(full()).value();
  Everything loaded;
  EXPECT_TRUE(fails(tain::from_tree(loaded, tree), not_found, "needs a registry"));
  EXPECT_TRUE(loaded == Everything{});
  const auto report = tain::from_tree(loaded, tree, {.registry = &registry});
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(report->to_string(), "");
  EXPECT_TRUE(loaded == full());
}

TEST(ToTree, KeepsSharingAndCycles) {
  const knots::Untie untie;
  knots::Rope rope{knots::knot(1), knots::knot(2), {}};
  rope.left->ends = {rope.right, rope.left};
  rope.right->back = rope.left;
  expect_as_json(rope);
  knots::Rope loaded;
  ASSERT_TRUE(succeeds(tain::from_tree(loaded, tain::to_tree(rope).value())));
  EXPECT_EQ(loaded.left->ends, (std::vector{loaded.right, loaded.left}));
  EXPECT_EQ(loaded.right->back.lock(), loaded.left);
}

TEST(ToTree, TakesContexts) {
  textures::Assets assets;
  textures::Material material;
  assets.fill(material);
  expect_as_json(material, {.context = assets.context});
  EXPECT_TRUE(textures::lacks(tain::to_tree(material), "Material.shared"));
  const tain::Tree tree = tain::to_tree(material, {.context = assets.context}).value();
  textures::Material loaded;
  EXPECT_TRUE(textures::lacks(tain::from_tree(loaded, tree), "Material.albedo"));
  ASSERT_TRUE(succeeds(tain::from_tree(loaded, tree, {.context = assets.context})));
  EXPECT_TRUE(tain::equal(loaded, material));
  EXPECT_EQ(tain::hash(loaded), tain::hash(material));
}

TEST(ToTree, NamesAReferenceThatItCannotHold) {
  tain::Heap heap;
  Spell spell;
  spell.caster.push_back(heap.create<Circle>());
  EXPECT_TRUE(fails(tain::to_tree(spell), unsupported, "Spell.caster[1]: a Tree cannot hold a reference"));
  EXPECT_TRUE(fails(tain::from_tree(spell, parsed(text_of(tain::json::save(spell)))), unsupported, "scene"));
}

TEST(FromTree, FollowsTheRulesOfALoad) {
  const char* const json = R"({"hp": 250, "speed": "2", "luck": 1, "zoom": 3})";
  Player by_tree;
  by_tree.name = "Ravi";
  Player by_json = by_tree;
  Player laid_over = by_tree;
  const auto report = tain::from_tree(by_tree, parsed(json));
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(report->to_string(), tain::json::load(by_json, json)->to_string());
  EXPECT_EQ(report->notes().size(), 5U);
  EXPECT_TRUE(by_tree == by_json);
  EXPECT_EQ(by_tree.health, 100);
  EXPECT_EQ(by_tree.name, "Asha");
  EXPECT_TRUE(succeeds(tain::from_tree(laid_over, parsed(json), {.keep_missing = true})));
  EXPECT_EQ(laid_over.name, "Ravi");
}

TEST(FromTree, MigratesACopyAndRunsHooks) {
  const tain::Tree old = parsed(R"({"mana": 7})");
  Spell spell;
  ASSERT_TRUE(succeeds(tain::from_tree(spell, old)));
  EXPECT_EQ(spell.cost, 7);
  EXPECT_EQ(spell.loads, 1);
  EXPECT_NE(old.find("mana"), nullptr);
}

TEST(FromTree, ChangesNothingAfterAnErrorAndKeepsToItsLimits) {
  Player player;
  EXPECT_TRUE(fails(tain::from_tree(player, parsed(R"({"name": "Ravi", "items": [{"count": []}]})")),
                    wrong_type, "Player.items[0].count: expected an integer, but found a list"));
  const tain::Tree tree = parsed(R"({"name": "Ravi", "items": [{}, {}, {}, {}]})");
  EXPECT_TRUE(fails(tain::from_tree(player, tree, {.max_depth = 2}), limit));
  EXPECT_TRUE(fails(tain::from_tree(player, tree, {.max_bytes = 8}), limit));
  EXPECT_TRUE(fails(tain::from_tree(player, tree, {.max_memory = 64}), limit));
  EXPECT_TRUE(fails(tain::from_tree(std::as_const(player), tree), not_editable));
  EXPECT_TRUE(player == Player{});
  EXPECT_TRUE(fails(tain::to_tree(player, {.max_depth = 1}), limit));
  EXPECT_TRUE(fails(tain::to_tree(player, {.max_bytes = 8}), limit));
}

}  // namespace json_to_tree_test

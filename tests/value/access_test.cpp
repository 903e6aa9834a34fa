// get and set by path, and their conversions.

#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace access_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

TEST(Get, FollowsNamesIndicesKeysAndPointers) {
  const Everything all = full();
  EXPECT_EQ(tain::get<int>(all, "health"), 75);
  EXPECT_EQ(tain::get<std::string>(all, "name"), "Ravi");
  EXPECT_EQ(tain::get<float>(all, "mass"), 2.5F);
  EXPECT_EQ(tain::get<int>(all, "lists.items[2].count"), 3);
  EXPECT_EQ(tain::get<int>(all, " lists . items [ 2 ] . count "), 3);
  EXPECT_EQ(tain::get<int>(all, "lists.links[1]"), 7);
  EXPECT_EQ(tain::get<int>(all, "maps.stock[iron ore]"), 4);
  EXPECT_EQ(tain::get<int>(all, R"(maps.stock["a.b[c]=d"])"), 3);
  EXPECT_EQ(tain::get<std::string>(all, "maps.slots[-1].name"), "ring");
  EXPECT_EQ(tain::get<int>(all, "maps.by_colour[green][0]"), 1);
  EXPECT_EQ(tain::get<std::string>(all, "maps.by_tile[{column=2, row=-3}]"), "well");
  EXPECT_EQ(tain::get<std::string>(all, "lists.tags[1]"), "b");
  EXPECT_EQ(tain::get<float>(all, "choices.choice.y"), 2.0F);
  EXPECT_EQ(tain::get<int>(all, "choices.choices[1][i32]"), 4);
  EXPECT_EQ(tain::get<std::string>(all, "choices.pair.second"), "one");
  EXPECT_EQ(tain::get<int>(all, "choices.tuple[2].count"), 9);
  EXPECT_EQ(tain::get<double>(all, "pointers.shape.radius"), 2.5);
  EXPECT_EQ(tain::get<int>(all, "adapted.array[0].count"), 30);
}

TEST(Get, ReadsMembersThatHaveNoAddress) {
  const Unaddressed values = full().unaddressed;
  EXPECT_EQ(tain::get<unsigned>(values, "small"), 7U);
  EXPECT_EQ(tain::get<int>(values, "signed_bits"), -16);
  EXPECT_EQ(tain::get<double>(values, "packed.weight"), -0.25);
  EXPECT_EQ(tain::get<bool>(values, "bits[2]"), true);
  EXPECT_EQ(tain::get<int>(values, "grid[1][1]"), -4);
  EXPECT_EQ(tain::get<std::string>(values, "label"), "seven77");
}

TEST(Get, ConvertsOnlyWhereNothingIsLost) {
  const Everything all = full();
  EXPECT_EQ(tain::get<double>(all, "health"), 75.0);
  EXPECT_EQ(tain::get<std::uint64_t>(all, "scalars.u64"), 18446744073709551615U);
  EXPECT_EQ(tain::get<int>(all, "choices.inner_full"), 5);
  EXPECT_EQ(tain::get<int>(all, "adapted.delay"), 1500);
  EXPECT_EQ(tain::get<std::string>(all, "adapted.string"), "engine");
  EXPECT_TRUE(fails(tain::get<int>(all, "scalars.u64"), out_of_range, "Everything.scalars.u64"));
  EXPECT_TRUE(fails(tain::get<unsigned>(all, "scalars.i8"), out_of_range));
  EXPECT_TRUE(fails(tain::get<int>(all, "mass"), wrong_type, "is not an integer"));
  EXPECT_TRUE(fails(tain::get<int>(all, "name"), wrong_type));
  EXPECT_TRUE(fails(tain::get<int>(all, "scalars.flag"), wrong_type));
  EXPECT_TRUE(fails(tain::get<int>(all, "scalars.colour"), wrong_type));
  EXPECT_TRUE(fails(tain::get<int>(all, "choices.emptied"), not_found, "is empty"));
  EXPECT_TRUE(fails(tain::get<std::chrono::duration<float>>(all, "adapted.delay"), wrong_type));
}

TEST(Path, AWrongOneSaysWhereAndWhy) {
  const Everything all = full();
  const auto get = [&](std::string_view path) { return tain::get<int>(all, path); };
  EXPECT_TRUE(
      fails(get("helth"), not_found, R"(Everything has no property "helth"; did you mean "health"?)"));
  EXPECT_TRUE(fails(get("Health"), not_found, R"(did you mean "health"?)"));
  EXPECT_TRUE(fails(get("lists.items[3]"), not_found, R"(lists.items has no element "3"; its size is 3)"));
  EXPECT_TRUE(fails(get("maps.stock[gold]"), not_found, R"(has no key "gold")"));
  EXPECT_TRUE(fails(get("pointers.shapes[1].side"), not_found, "shapes[1] is null"));
  EXPECT_TRUE(fails(get("choices.choice[i32]"), not_found, "does not hold the alternative"));
  EXPECT_TRUE(fails(get("health.x"), not_found, "has no part"));
  for (const char* path :
       {"lists.queue[-1]", "lists.queue[4000000000]", "lists.queue[99999999999999999999999]"})
    EXPECT_TRUE(fails(get(path), not_found)) << path;
  for (const char* path : {"lists.", ".health", "lists..queue", "lists.queue[", "lists.queue[]",
                           "lists.queue[0]x", "maps.stock[\"a]", "lists=1"})
    EXPECT_TRUE(fails(get(path), bad_syntax)) << path;
}

TEST(Path, NaNIsNotTakenForAnotherKey) {
  std::map<float, int> curve{{0.5F, 1}};
  EXPECT_TRUE(fails(tain::get<int>(curve, "[nan]"), out_of_range, "NaN cannot be a key"));
  EXPECT_TRUE(fails(tain::set(curve, "[nan]", 9), out_of_range, "NaN cannot be a key"));
  EXPECT_EQ(tain::get<int>(curve, "[0.5]"), 1);
}

TEST(Path, AFormerNameIsOnlySuggested) {
  EXPECT_TRUE(fails(tain::get<int>(Player{}, "hp"), not_found, R"(did you mean "health"?)"));
}

TEST(Path, ItsLengthIsLimitedEvenInACycle) {
  const auto ring = std::make_shared<Link>();
  ring->next = ring;
  EXPECT_EQ(tain::get<int>(*ring, repeated("next.", 400) + "value"), 0);
  EXPECT_TRUE(fails(tain::get<int>(*ring, repeated("next.", 100'000) + "value"), limit));
  ring->next.reset();
}

TEST(Set, ChangesThatValueAndNoOther) {
  Everything all = full();
  Everything expected = full();
  EXPECT_TRUE(succeeds(tain::set(all, "name", "Mira")));
  expected.rename("Mira");
  EXPECT_TRUE(succeeds(tain::set(all, "health", 30.0)));
  expected.health = 30;
  EXPECT_TRUE(succeeds(tain::set(all, "scalars.mood", Mood::elated)));
  expected.scalars.mood = Mood::elated;
  EXPECT_TRUE(succeeds(tain::set(all, "unaddressed.signed_bits", 15)));
  expected.unaddressed.signed_bits = 15;
  EXPECT_TRUE(succeeds(tain::set(all, "unaddressed.packed.length", 5)));
  expected.unaddressed.packed.length = 5;
  EXPECT_TRUE(succeeds(tain::set(all, "unaddressed.bits[1]", true)));
  expected.unaddressed.bits[1] = true;
  EXPECT_TRUE(succeeds(tain::set(all, "lists.items[0]", Item{"axe", 4})));
  expected.lists.items[0] = {"axe", 4};
  EXPECT_TRUE(succeeds(tain::set(all, "maps.slots[5].count", 8)));
  expected.maps.slots[5].count = 8;
  EXPECT_TRUE(succeeds(tain::set(all, "choices.emptied", 2)));
  expected.choices.emptied = 2;
  EXPECT_TRUE(succeeds(tain::set(all, "choices.maybe", std::nullopt)));
  expected.choices.maybe.reset();
  EXPECT_TRUE(succeeds(tain::set(all, "choices.choice", 6)));
  expected.choices.choice = 6;
  EXPECT_TRUE(succeeds(tain::set(all, "choices.choices[0][string]", "six")));
  expected.choices.choices[0] = "six";
  EXPECT_TRUE(succeeds(tain::set(all, "pointers.owned", nullptr)));
  expected.pointers.owned.reset();
  EXPECT_TRUE(
      succeeds(tain::set(all, "pointers.shape", std::unique_ptr<Shape>(tain::make_unique<Square>()))));
  expected.pointers.shape = tain::make_unique<Square>();
  EXPECT_TRUE(succeeds(tain::set(all, "adapted.file", "a/b")));
  expected.adapted.file = "a/b";
  EXPECT_TRUE(all == expected);
}

TEST(Set, ARefusalGivesTheReasonAndChangesNothing) {
  Everything all = full();
  EXPECT_TRUE(
      fails(tain::set(all, "health", 101), out_of_range, "health: 101 is outside its bounds, 0 to 100"));
  EXPECT_TRUE(fails(tain::set(all, "health", -1), out_of_range));
  EXPECT_TRUE(fails(tain::set(all, "health", 3.5), wrong_type, "is not an integer"));
  EXPECT_TRUE(fails(tain::set(all, "health", std::nan("")), wrong_type));
  EXPECT_TRUE(fails(tain::set(all, "health", true), wrong_type));
  EXPECT_TRUE(fails(tain::set(all, "health", "75"), wrong_type));
  EXPECT_TRUE(fails(tain::set(all, "health", nullptr), wrong_type, "cannot be null"));
  EXPECT_TRUE(fails(tain::set(all, "scalars.u8", 300), out_of_range, "0 to 255"));
  EXPECT_TRUE(fails(tain::set(all, "scalars.u64", -1), out_of_range));
  EXPECT_TRUE(fails(tain::set(all, "scalars.i64", 0x1p63), out_of_range));
  EXPECT_TRUE(fails(tain::set(all, "scalars.f32", 1e39), out_of_range));
  EXPECT_TRUE(fails(tain::set(all, "scalars.f32", 1e-60), out_of_range));
  EXPECT_TRUE(fails(tain::set(all, "scalars.colour", Colour{9}), out_of_range, "9 is not a value of"));
  EXPECT_TRUE(fails(tain::set(all, "scalars.colour", Mood::calm), wrong_type));
  EXPECT_TRUE(fails(tain::set(all, "unaddressed.small", 8), out_of_range, "does not fit the bit-field"));
  EXPECT_TRUE(fails(tain::set(all, "unaddressed.signed_bits", 16), out_of_range));
  EXPECT_TRUE(fails(tain::set(all, "unaddressed.label", "eight888"), out_of_range, "too long"));
  EXPECT_TRUE(fails(tain::set(all, "lists.items[3].count", 1), not_found));
  EXPECT_TRUE(fails(tain::set(all, "lists.tags[0]", "z"), not_editable, "set the whole set"));
  EXPECT_TRUE(fails(tain::set(all, "maps.stock[new]", "many"), wrong_type));
  EXPECT_TRUE(fails(tain::set_text(all, "maps.by_colour[9]", "[]"), out_of_range, "is not a value of"));
  EXPECT_TRUE(fails(tain::set(all, "choices.choice[i32]", 0.5), wrong_type));
  EXPECT_TRUE(fails(tain::set(all, "adapted.guid", "xyz"), bad_syntax, "16 hexadecimal digits"));
  EXPECT_TRUE(all == full());
}

TEST(Set, NeedsAnEditablePropertyOfAMutableObject) {
  Player player;
  EXPECT_TRUE(fails(tain::set(player, "coins", 1), not_editable, "Player.coins is not editable"));
  EXPECT_TRUE(fails(tain::set(player, "id", 1), not_editable, "Player.id is read-only"));
  EXPECT_TRUE(fails(tain::set(player, "frames_alive", 1), not_found));
  EXPECT_TRUE(fails(tain::set(std::as_const(player), "speed", 1.0F), not_editable, "const"));
  EXPECT_TRUE(fails(tain::set(tain::View(), "speed", 1.0F), not_found, "no object"));
  EXPECT_TRUE(fails(tain::set(player, "speed", tain::View()), wrong_type, "no value"));
  EXPECT_EQ(player, Player{});
}

TEST(Set, AWholeRecordPassesTheChecksOfEachPropertyThatDiffers) {
  Player player;
  player.frames_alive = 5;
  Player wanted;
  wanted.name = "Ravi";
  wanted.coins = 9;
  EXPECT_TRUE(fails(tain::set(player, "", wanted), not_editable, "coins"));
  wanted.coins = 0;
  wanted.health = 200;
  EXPECT_TRUE(fails(tain::set(player, "", wanted), out_of_range, "health"));
  EXPECT_EQ(player.name, "Asha");
  wanted.health = 1;
  EXPECT_TRUE(succeeds(tain::set(player, "", wanted)));
  EXPECT_EQ(player.name, "Ravi");
  EXPECT_EQ(player.frames_alive, 5);
}

TEST(Set, BoundsIncludeTheirLimitsAndExcludeNaN) {
  Player player;
  for (const float zoom : {0.1F, 8.0F}) EXPECT_TRUE(succeeds(tain::set(player, "zoom", zoom)));
  for (const float zoom : {std::nextafter(0.1F, 0.0F), std::nextafter(8.0F, 9.0F), std::nanf("")})
    EXPECT_TRUE(fails(tain::set(player, "zoom", zoom), out_of_range, "0.1 to 8"));
}

TEST(Set, HandsOverTheObjectInAPointerOrRefusesIt) {
  Pointers pointers;
  EXPECT_TRUE(fails(tain::set(pointers, "shape", tain::make_unique<Square>()), wrong_type,
                    "would be cloned; make it a unique_ptr<corpus::Shape> first"));
  EXPECT_EQ(pointers.shape, nullptr);
  std::unique_ptr<Shape> square = tain::make_unique<Square>();
  const Shape* const address = square.get();
  EXPECT_TRUE(succeeds(tain::set(pointers, "shape", std::move(square))));
  EXPECT_EQ(pointers.shape.get(), address);
}

TEST(Set, TheValueMayBeAPartOfWhatItReplaces) {
  Link first = chain(3);
  first.next->next->value = 3;
  EXPECT_TRUE(succeeds(tain::set(first, "", tain::View(*first.next))));
  ASSERT_NE(first.next, nullptr);
  EXPECT_EQ(first.next->value, 3);
  EXPECT_EQ(first.next->next, nullptr);
}

TEST(ChildPaths, NamesWhatIsDirectlyInside) {
  using Paths = std::vector<std::string>;
  const Everything all = full();
  EXPECT_EQ(tain::child_paths(Vec3{}), (Paths{"x", "y", "z"}));
  EXPECT_EQ(tain::child_paths(all, "health"), Paths{});
  EXPECT_EQ(tain::child_paths(all.lists, "queue"), (Paths{"queue[0]", "queue[1]"}));
  EXPECT_EQ(tain::child_paths(all.maps, "stock"),
            (Paths{R"(stock[""])", "stock[0]", R"(stock["a.b[c]=d"])", R"(stock["iron ore"])"}));
  EXPECT_EQ(tain::child_paths(all.maps, "slots"), (Paths{"slots[-1]", "slots[2]", "slots[10]"}));
  EXPECT_EQ(tain::child_paths(all.maps, "repeats"), Paths{"repeats[1]"});
  EXPECT_EQ(tain::child_paths(all.choices, "choice"), Paths{"choice[corpus::Vec3]"});
  EXPECT_EQ(tain::child_paths(all.choices, "emptied"), Paths{});
  EXPECT_EQ(tain::child_paths(all.pointers, "shape"), (Paths{"shape.at", "shape.radius"}));
  EXPECT_TRUE(fails(tain::child_paths(all, "nothing"), not_found));
}

}  // namespace access_test

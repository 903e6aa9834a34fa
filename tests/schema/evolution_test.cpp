// Saves outlive changes to fields, enums and containers, in the same way in every format.
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "schema/formats.hpp"

namespace evolution_test {

using namespace tain::annotations;
using formats::fails;
using formats::Lines;
using formats::notes;
using tain::ErrorCode;
using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;

namespace v1 {
enum class Job : std::uint8_t { fighter, mage, thief, bard };
TAIN_ENUM((Job, named("Job")), fighter, mage, thief, bard)
struct Item {
  std::string id;
  int qty = 1;
  float weight = 0;
};
TAIN_DESCRIBE((Item, named("old::Item")), id, qty, weight)
struct Hero {
  std::string name;
  int hp = 0;
  int mana = 0;
  Job job = Job::fighter;
  std::vector<Item> items;
  std::variant<int, Item> hand;
};
TAIN_DESCRIBE((Hero, named("Hero")), name, hp, mana, job, items, hand)
}  // namespace v1

namespace v2 {
enum class Job : std::uint8_t { fighter, wizard };
TAIN_ENUM((Job, named("Job")), fighter, (wizard, renamed_from("mage")))
struct Item {
  std::string id;
};
TAIN_DESCRIBE((Item, named("old::Thing"), renamed_from("old::Item")), id)
struct Hero {
  int hit_points = 0;
  Job job = Job::fighter;
  std::variant<int, Item> hand;
};
TAIN_DESCRIBE((Hero, named("Hero")), (hit_points, saved, renamed_from("hp")), job, hand)
}  // namespace v2

namespace v3 {
enum class Job : std::int32_t { fighter, paladin, sorcerer, thief };
TAIN_ENUM((Job, named("Job"), retired("bard")), fighter, paladin,
          (sorcerer, renamed_from("mage"), renamed_from("wizard")), thief)
struct Item {
  int count = 1;
  std::string id;
  int charges = 3;
};
TAIN_DESCRIBE((Item, named("game::Loot"), renamed_from("old::Item"), renamed_from("old::Thing")),
              (count, saved, renamed_from("qty")), id, charges)
struct Hero {
  std::variant<std::string, Item, int> hand;
  std::vector<Item> items;
  int gold = 50;
  Job job = Job::paladin;
  int health = 100;
  std::string name = "nobody";
};
TAIN_DESCRIBE((Hero, named("Hero"), retired("mana")), hand, items, gold, job,
              (health, saved, renamed_from("hp"), renamed_from("hit_points"), bounded(0, 100)), name)
}  // namespace v3

// One field whose type changes between builds.
template <class T>
struct Box {
  TAIN_CLASS(Box)
  TAIN_MEMBER(value, saved) T value{};
};

class Evolution : public formats::EveryFormat {
 protected:
  template <class From, class To>
  static formats::Loaded convert(From from, To& to) {
    Box<To> box{std::move(to)};
    formats::Loaded report = carry(Box<From>{std::move(from)}, box);
    to = std::move(box.value);
    return report;
  }

  v1::Hero old{"Asha", 80, 12, v1::Job::fighter, {{"rope", 2, 1.5F}, {"gem", 5, 0.25F}}, 9};
  v3::Hero hero;
};
RUN_ON_EVERY_FORMAT(Evolution);

TEST_P(Evolution, FieldsAreMatchedByNameWhateverTheirOrder) {
  ASSERT_EQ(formats::problem(carry(old, hero)), "");
  EXPECT_EQ(hero.name, "Asha");
  EXPECT_EQ(hero.health, 80);
  EXPECT_EQ(hero.job, v3::Job::fighter);
  ASSERT_EQ(hero.items.size(), 2U);
  EXPECT_EQ(hero.items[1].id, "gem");
  EXPECT_EQ(hero.items[1].count, 5);
}

TEST_P(Evolution, AnAddedFieldGetsItsDefault) {
  hero.gold = 7;
  hero.items = {{1, "wand", 99}};
  ASSERT_EQ(formats::problem(carry(old, hero)), "");
  EXPECT_EQ(hero.gold, 50);
  EXPECT_EQ(hero.items.at(0).charges, 3);
}

TEST_P(Evolution, TheReportGivesThePathOfEveryChange) {
  old.hp = 250;
  EXPECT_THAT(
      notes(carry(old, hero)),
      UnorderedElementsAre("renamed health", "clamped health", "dropped mana", "renamed items[0].count",
                           "dropped items[0].weight", "renamed items[1].count", "dropped items[1].weight"));
  EXPECT_EQ(hero.health, 100);
}

TEST_P(Evolution, TheReportIsCleanOnlyIfNothingChanged) {
  const formats::Loaded changed = carry(old, hero);
  ASSERT_TRUE(changed);
  EXPECT_FALSE(changed->clean());
  EXPECT_THAT(changed->to_string(), testing::HasSubstr("dropped mana: Hero has retired"));
  v3::Hero again;
  EXPECT_EQ(notes(carry(hero, again)), Lines{});
}

TEST_P(Evolution, AFieldAnEnumeratorAndATypeRenamedTwiceLoadUnderEveryName) {
  old.job = v1::Job::mage;
  old.hand = v1::Item{"staff", 1, 0};
  EXPECT_THAT(notes(carry(old, hero)),
              testing::IsSupersetOf({"renamed health", "renamed job", "renamed hand"}));
  EXPECT_EQ(hero.job, v3::Job::sorcerer);
  ASSERT_EQ(hero.hand.index(), 1U);
  EXPECT_EQ(std::get<1>(hero.hand).id, "staff");

  hero = {};
  EXPECT_THAT(notes(carry(v2::Hero{61, v2::Job::wizard, v2::Item{"orb"}}, hero)),
              UnorderedElementsAre("renamed health", "renamed job", "renamed hand"));
  EXPECT_EQ(hero.health, 61);
  EXPECT_EQ(hero.job, v3::Job::sorcerer);
  ASSERT_EQ(hero.hand.index(), 1U);
  EXPECT_EQ(std::get<1>(hero.hand).id, "orb");
}

TEST_P(Evolution, ATypeThatWasMovedLoadsAsAWholeFile) {
  v3::Item item;
  EXPECT_THAT(notes(carry(v1::Item{"key", 4, 0}, item)),
              testing::IsSupersetOf({"renamed count", "dropped weight"}));
  EXPECT_EQ(item.count, 4);
}

TEST_P(Evolution, AnEnumeratorOrAlternativeInsertedInTheMiddleChangesNoMeaning) {
  old.job = v1::Job::thief;
  ASSERT_EQ(formats::problem(carry(old, hero)), "");
  EXPECT_EQ(hero.job, v3::Job::thief);
  ASSERT_EQ(hero.hand.index(), 2U);
  EXPECT_EQ(std::get<2>(hero.hand), 9);
}

TEST_P(Evolution, ARetiredEnumeratorIsDroppedAndAnUnknownOneIsAnError) {
  old.job = v1::Job::bard;
  EXPECT_THAT(notes(carry(old, hero)), testing::Contains("dropped job"));
  EXPECT_EQ(hero.job, v3::Job::paladin);
  v2::Hero middle;
  EXPECT_TRUE(fails(carry(old, middle), ErrorCode::not_found, {"Hero.job", "\"bard\""}));
  EXPECT_EQ(middle.hit_points, 0);
}

TEST_P(Evolution, EnumKeysFollowRenamesAndRetirements) {
  std::map<v3::Job, int> levels;
  const std::map<v1::Job, int> saved{{v1::Job::mage, 1}, {v1::Job::thief, 2}, {v1::Job::bard, 3}};
  EXPECT_THAT(notes(convert(saved, levels)),
              UnorderedElementsAre("renamed value[mage]", "dropped value[bard]"));
  EXPECT_THAT(levels, ElementsAre(Pair(v3::Job::sorcerer, 1), Pair(v3::Job::thief, 2)));
}

TEST_P(Evolution, AnOlderBuildDropsWhatItDoesNotKnow) {
  hero.job = v3::Job::thief;
  hero.hand = 1;
  EXPECT_THAT(notes(carry(hero, old)), UnorderedElementsAre("dropped gold", "dropped health"));
  EXPECT_EQ(old.job, v1::Job::thief);
  EXPECT_EQ(old.hp, 0);
}

TEST_P(Evolution, AWidenedNumberKeepsItsValue) {
  std::int64_t wide = 0;
  double real = 0;
  EXPECT_TRUE(convert(std::int8_t{-128}, wide));
  EXPECT_EQ(wide, -128);
  EXPECT_TRUE(convert(std::int64_t{-2147483649}, real));
  EXPECT_EQ(real, -2147483649.0);
  EXPECT_TRUE(convert(0.625F, real));
  EXPECT_EQ(real, 0.625);
}

TEST_P(Evolution, ANarrowedNumberLoadsOnlyIfItFits) {
  std::int8_t narrow = 0;
  EXPECT_TRUE(convert(std::int64_t{127}, narrow));
  EXPECT_EQ(narrow, 127);
  EXPECT_TRUE(convert(3.0, narrow));
  EXPECT_TRUE(fails(convert(std::int64_t{128}, narrow), ErrorCode::out_of_range, {".value", "128"}));
  EXPECT_TRUE(fails(convert(3.5, narrow), ErrorCode::wrong_type, {".value", "3.5"}));
  EXPECT_EQ(narrow, 3);
  float single = 1;
  EXPECT_TRUE(fails(convert(1e300, single), ErrorCode::out_of_range, {".value"}));
  EXPECT_EQ(single, 1);
}

TEST_P(Evolution, ANumberThatLosesDigitsInAFloatIsReported) {
  std::vector<float> floats;
  EXPECT_EQ(notes(convert(std::vector{0.1, double{0.1F}, 1e30, -0.0, 1234.567, double{3e-40F}}, floats)),
            Lines{});
  EXPECT_EQ(notes(convert(std::vector{0.5, -0.123456789, 100000.001, 1.23456789e-30, 16777217.0}, floats)),
            (Lines{"converted value[1]", "converted value[2]", "converted value[3]", "converted value[4]"}));
  EXPECT_THAT(floats, ElementsAre(0.5F, -0.123456789F, 100000.0F, 1.23456789e-30F, 16777216.0F));
  EXPECT_EQ(notes(convert(std::vector{16777216, 16777217, 123456790}, floats)),
            (Lines{"converted value[1]", "converted value[2]"}));

  double real = 0;
  EXPECT_EQ(notes(convert(std::int64_t{-9007199254740992}, real)), Lines{});
  const formats::Loaded report = convert(std::int64_t{9007199254740993}, real);
  ASSERT_EQ(notes(report), Lines{"converted value"});
  EXPECT_EQ(report->notes()[0].message, "\"9007199254740993\" was rounded to 9007199254740992");
}

enum class OldKeys : std::uint8_t { red = 1, blue = 2, all = 3, spare = 0x30 };
TAIN_ENUM((OldKeys, bitmask), red, blue, all, spare)
enum class Keys : std::uint8_t { red = 1, blue = 2, gold = 4, all = 7, spare = 0xc0 };
TAIN_ENUM((Keys, bitmask), red, blue, gold, all, spare)

TEST_P(Evolution, AFlagAddedToAGroupIsNotSetInAnOldSave) {
  std::map<Keys, Keys> keys;
  EXPECT_EQ(
      notes(convert(std::map{std::pair{OldKeys::all, OldKeys::spare}, {OldKeys::red, OldKeys::all}}, keys)),
      Lines{});
  EXPECT_THAT(keys, ElementsAre(Pair(Keys::red, Keys{3}), Pair(Keys{3}, Keys::spare)));
}

TEST_P(Evolution, AnErrorInsideAContainerGivesItsIndexAndChangesNothing) {
  std::vector<std::uint8_t> bytes{9};
  EXPECT_TRUE(
      fails(convert(std::vector<int>{1, 2, -1}, bytes), ErrorCode::out_of_range, {".value[2]", "-1"}));
  EXPECT_THAT(bytes, ElementsAre(9));
  EXPECT_TRUE(fails(convert(3.5, bytes), ErrorCode::wrong_type, {".value", "a list"}));
}

TEST_P(Evolution, AShorterListLeavesNoOldTail) {
  std::vector<int> list{1, 2, 3, 4};
  EXPECT_EQ(notes(convert(std::vector<int>{7}, list)), Lines{});
  EXPECT_THAT(list, ElementsAre(7));
  EXPECT_EQ(notes(convert(std::vector<int>{}, list)), Lines{});
  EXPECT_THAT(list, ElementsAre());
}

TEST_P(Evolution, AnArrayReportsWhatItLacksOrHasNoRoomFor) {
  std::array<int, 2> pair{8, 9};
  EXPECT_EQ(notes(convert(std::vector<int>{1}, pair)), Lines{"converted value"});
  EXPECT_THAT(pair, ElementsAre(1, 0));
  EXPECT_EQ(notes(convert(std::vector<int>{4, 5, 6}, pair)), Lines{"dropped value[2]"});
  EXPECT_THAT(pair, ElementsAre(4, 5));
}

// The schema lock lets each of these through.
TEST_P(Evolution, AContainerMayBecomeARoomierOne) {
  std::vector<int> list;
  EXPECT_TRUE(convert(std::array<int, 2>{3, 3}, list));
  EXPECT_THAT(list, ElementsAre(3, 3));
  EXPECT_TRUE(convert(std::set<int>{2, 1}, list));
  EXPECT_THAT(list, ElementsAre(1, 2));
  std::optional<std::vector<int>> maybe;
  EXPECT_TRUE(convert(std::vector<int>{5}, maybe));
  EXPECT_EQ(maybe, std::vector<int>{5});
  std::variant<std::int64_t, std::vector<std::int64_t>> wide;
  using Narrow = std::variant<std::vector<int>, int>;
  EXPECT_EQ(notes(convert(Narrow(std::vector<int>{6}), wide)), Lines{"converted value"});
  EXPECT_EQ(wide, decltype(wide)(std::vector<std::int64_t>{6}));
  EXPECT_EQ(notes(convert(Narrow(7), wide)), Lines{"converted value"});
  EXPECT_EQ(wide, decltype(wide)(7));
}

TEST_P(Evolution, ATupleMayGrowAndAKeyMayWiden) {
  std::tuple<double, std::string, int> longer{0, "", 3};
  EXPECT_TRUE(convert(std::pair<int, std::string>{1, "two"}, longer));
  EXPECT_EQ(longer, std::make_tuple(1.0, "two", 0));
  std::map<double, std::optional<int>> wide;
  EXPECT_TRUE(convert(std::map<int, int>{{0, 5}, {1, 6}}, wide));
  EXPECT_THAT(wide, ElementsAre(Pair(0.0, 5), Pair(1.0, 6)));
}

TEST_P(Evolution, UnorderedContainersSaveTheSameBytesWhateverTheirHistory) {
  Box<std::unordered_map<std::string, std::unordered_set<int>>> up;
  auto down = up;
  down.value.reserve(1000);
  for (int i = 0; i < 200; ++i) {
    up.value[std::to_string(i % 23)].insert(i);
    down.value[std::to_string((199 - i) % 23)].insert(199 - i);
  }
  EXPECT_EQ(save(up), save(up));
  EXPECT_EQ(save(up), save(down));
}

}  // namespace evolution_test

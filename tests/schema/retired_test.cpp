// A retired enumerator never loads as another one.
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <tain/scene.hpp>

#include "schema/formats.hpp"

namespace retired_test {

using namespace tain::annotations;

enum class Old : std::uint8_t { immortal, swift, lucky, strong };
TAIN_ENUM((Old, named("Perk")), immortal, swift, lucky, strong)
enum class New : std::uint8_t { immortal, swift, strong };
TAIN_ENUM((New, named("Perk"), retired("lucky")), immortal, swift, strong)

enum class OldMask : std::uint8_t { ground = 1, air = 2 };
TAIN_ENUM((OldMask, bitmask), ground, air)
enum class NewMask : std::uint8_t { ground = 1 };
TAIN_ENUM((NewMask, bitmask, retired("air")), ground)

template <class Perk>
struct Badge {
  Perk perk{};
};

}  // namespace retired_test

template <class Perk>
struct tain::Adapter<retired_test::Badge<Perk>> {
  using Form = Perk;
  static Perk to_form(const retired_test::Badge<Perk>& badge) { return badge.perk; }
  static retired_test::Badge<Perk> from_form(Perk perk) { return {perk}; }
};

namespace retired_test {

using formats::Lines;
using formats::notes;
using formats::problem;

template <class Perk>
struct Slot {
  TAIN_CLASS(Slot)
  TAIN_MEMBER(perk, saved) Perk perk = Perk::strong;
  TAIN_MEMBER(level, saved) int level = 0;
  friend auto operator<=>(const Slot&, const Slot&) = default;
};

template <class Perk, class Mask>
struct Hero {
  TAIN_CLASS(Hero)
  TAIN_MEMBER(member, saved) Perk member = Perk::strong;
  TAIN_MEMBER(maybe, saved) std::optional<Perk> maybe = Perk::strong;
  TAIN_MEMBER(list, saved) std::vector<Perk> list;
  TAIN_MEMBER(by_perk, saved) std::map<Perk, int> by_perk;
  TAIN_MEMBER(by_name, saved) std::map<std::string, Perk> by_name;
  TAIN_MEMBER(fixed, saved) std::array<Perk, 2> fixed{Perk::strong, Perk::strong};
  TAIN_MEMBER(either, saved) std::variant<int, Perk> either = 7;
  TAIN_MEMBER(eithers, saved) std::vector<std::variant<int, Perk>> eithers;
  TAIN_MEMBER(pair, saved) std::pair<Perk, int> pair{Perk::strong, 1};
  TAIN_MEMBER(pairs, saved) std::vector<std::pair<Perk, std::string>> pairs;
  TAIN_MEMBER(badges, saved) std::array<Badge<Perk>, 2> badges{{{Perk::strong}, {Perk::strong}}};
  TAIN_MEMBER(slots, saved) std::vector<Slot<Perk>> slots;
  TAIN_MEMBER(unique, saved) std::set<Slot<Perk>> unique;
  TAIN_MEMBER(masks, saved) std::map<Mask, Mask> masks;

  TAIN_MEMBER(best, saved, getter("best")) [[nodiscard]] Perk best() const { return best_; }
  TAIN_MEMBER(set_best, setter("best")) void set_best(Perk perk) { best_ = perk; }

 private:
  Perk best_ = Perk::strong;
};
using OldHero = Hero<Old, OldMask>;
using NewHero = Hero<New, NewMask>;

OldHero lucky_hero() {
  using enum Old;
  OldHero hero;
  hero.member = lucky;
  hero.maybe = lucky;
  hero.list = {lucky, swift, lucky, strong};
  hero.by_perk = {{swift, 1}, {lucky, 2}};
  hero.by_name = {{"a", lucky}, {"b", swift}};
  hero.fixed = {lucky, swift};
  hero.either = lucky;
  hero.eithers = {lucky, 3};
  hero.pair = {lucky, 5};
  hero.pairs = {{lucky, "a"}, {swift, "b"}};
  hero.badges = {{{lucky}, {swift}}};
  hero.slots = {{lucky, 4}};
  hero.unique = {{lucky, 1}, {strong, 1}};
  hero.masks = {{OldMask::ground, OldMask{3}}, {OldMask{3}, OldMask::ground}};
  hero.set_best(lucky);
  return hero;
}

NewHero swift_hero() {
  NewHero hero;
  hero.member = hero.fixed[0] = hero.pair.first = hero.badges[0].perk = New::swift;
  hero.either = 9;
  hero.set_best(New::swift);
  return hero;
}

/// `rest` and `number` are what the members fall back on.
std::string expected(const std::string& rest, const std::string& number) {
  const std::string perk = '"' + rest + '"';
  return R"({"member":)" + perk + R"(,"maybe":null,"list":["swift","strong"],"by_perk":{"swift":1},)" +
         R"("by_name":{"b":"swift"},"fixed":[)" + perk + R"(,"swift"],"either":{"i32":)" + number +
         R"(},"eithers":[{"i32":3}],"pair":[)" + perk + R"(,5],"pairs":[["swift","b"]],"badges":[)" + perk +
         R"(,"swift"],"slots":[{"perk":"strong","level":4}],"unique":[{"perk":"strong","level":1}],)" +
         R"("masks":{"ground":"ground"},"best":)" + perk + "}";
}

std::string shown(tain::View object) { return tain::json::save(object, {.pretty = false}).value_or("?"); }

class RetiredEnumerators : public formats::EveryFormat {};
RUN_ON_EVERY_FORMAT(RetiredEnumerators);

TEST_P(RetiredEnumerators, CountAsMissingOrLeaveTheirContainer) {
  NewHero hero = swift_hero();
  const Lines lines = notes(carry(lucky_hero(), hero));
  EXPECT_EQ(shown(hero), expected("strong", "7"));
  for (const tain::Property& property : tain::type_of<NewHero>().properties())
    EXPECT_THAT(lines, testing::Contains(testing::StartsWith("dropped " + std::string(property.name()))));

  hero = swift_hero();
  ASSERT_EQ(problem(load(hero, save(lucky_hero()), {.keep_missing = true})), "");
  EXPECT_EQ(shown(hero), expected("swift", "9"));
}

TEST_P(RetiredEnumerators, DoSoInEveryElementOfALongList) {
  std::vector<NewHero> heroes;
  ASSERT_EQ(problem(carry(std::vector<OldHero>(40, lucky_hero()), heroes)), "");
  ASSERT_EQ(heroes.size(), 40U);
  for (const NewHero& hero : heroes) ASSERT_EQ(shown(hero), expected("strong", "7"));
}

TEST_P(RetiredEnumerators, LeaveARootAsItWas) {
  std::variant<int, New> root = 4;
  EXPECT_EQ(notes(carry(std::variant<int, Old>(Old::lucky), root)), Lines{"dropped [Perk]"});
  EXPECT_EQ(shown(root), R"({"i32":4})");
}

template <class Perk>
struct Vow {
  TAIN_CLASS(Vow)
  TAIN_MEMBER(perk, saved, mandatory) Perk perk{};
};

TEST_P(RetiredEnumerators, AreNamedWhereTheyWereMandatory) {
  Vow<New> vow;
  EXPECT_TRUE(formats::fails(carry(Vow<Old>{Old::lucky}, vow), tain::ErrorCode::not_found,
                             {"perk", "mandatory", "retired \"lucky\""}));
}

TEST(RetiredAndShared, EmptiesAPointerThatComesBeforeItsObject) {
  std::vector<std::shared_ptr<New>> perks;
  const auto report = tain::json::load(perks, R"([{"$shared": "@1"}, {"$id": "@1", "$value": "lucky"},
                                                  {"$shared": "@2"}, {"$id": "@2", "$value": "swift"}])");
  EXPECT_EQ(notes(report), Lines{"dropped [0]"});
  ASSERT_EQ(perks.size(), 4U);
  EXPECT_TRUE(!perks[0] && !perks[1] && perks[2] == perks[3] && *perks[2] == New::swift);
}

TEST(RetiredInPatches, FollowTheRulesOfALoadThatKeepsWhatIsMissing) {
  const auto patch = tain::diff(OldHero{}, lucky_hero());
  ASSERT_EQ(problem(patch), "");
  NewHero hero = swift_hero();
  ASSERT_EQ(problem(tain::apply(hero, *patch)), "");
  EXPECT_EQ(shown(hero), expected("swift", "9"));
}

TEST(RetiredInPatches, AnElementThatBecomesOneGoesAndOneThatWasIsNotErasedTwice) {
  using enum Old;
  OldHero before;
  OldHero after;
  before.list = {swift, swift, strong};
  after.list = {swift, lucky, immortal};
  before.by_name = {{"a", swift}};
  after.by_name = {{"a", lucky}};
  before.eithers = {lucky, 1, 2};
  after.eithers = {1, 2};
  before.by_perk = {{lucky, 1}};
  after.by_perk = {{lucky, 2}};
  NewHero hero;
  NewHero loaded;
  ASSERT_EQ(problem(tain::json::load(hero, shown(before))), "");
  ASSERT_EQ(problem(tain::json::load(loaded, shown(after))), "");
  ASSERT_EQ(problem(tain::apply(hero, *tain::diff(before, after))), "");
  EXPECT_EQ(shown(hero), shown(loaded));
}

}  // namespace retired_test

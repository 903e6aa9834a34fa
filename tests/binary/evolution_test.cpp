// Saves from an earlier build, on the plans and through the tree.

#include <algorithm>
#include <cmath>

#include "binary/fixtures.hpp"

namespace binary_tests::evolution {

enum class OldRank : std::uint8_t { grunt, chief, ghost, scout };
TAIN_ENUM(OldRank, grunt, chief, ghost, scout)

enum class Rank : std::int16_t { recruit = -1, grunt, scout, captain };
TAIN_ENUM((Rank, retired("ghost")), recruit, grunt, scout,
          (captain, renamed_from("boss"), renamed_from("chief")))

struct OldUnit {
  std::int16_t hp = 0;
  std::string motto;
  std::int64_t gold = 0;
  double armour = 0;
  OldRank rank = OldRank::grunt;
  float speed = 0;
  std::string name;
};
TAIN_DESCRIBE(OldUnit, hp, motto, gold, armour, rank, speed, name)

struct Unit {
  TAIN_CLASS(Unit)
  TAIN_MEMBER(name, saved) std::string name;
  TAIN_MEMBER(health, saved, renamed_from("hp"), renamed_from("life"), bounded(0, 100)) int health = 100;
  TAIN_MEMBER(mana, saved) int mana = 50;
  TAIN_MEMBER(speed, saved) double speed = 0;
  TAIN_MEMBER(gold, saved) std::uint8_t gold = 0;
  TAIN_MEMBER(rank, saved) Rank rank = Rank::recruit;
  bool operator==(const Unit&) const = default;
};

inline std::string text_notes(tain::View loaded, tain::View old) {
  const auto report = tain::text::load(loaded, tain::text::save(old).value_or(""));
  return report ? report->to_string() : "failed: " + report.error().message();
}

inline std::vector<OldUnit> old_units(int count) {
  std::vector<OldUnit> units;
  units.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    units.push_back({static_cast<std::int16_t>(i % 100), "onward", i % 256, 2.5, static_cast<OldRank>(i % 4),
                     0.1F, "unit " + std::to_string(i)});
  }
  return units;
}

TEST(BinaryEvolution, FieldsAreAddedRemovedMovedRenamedAndResized) {
  const OldUnit old{75, "onward", 200, 2.5, OldRank::scout, 0.1F, "Ravi"};
  Unit unit;
  unit.mana = 7;
  const std::string report = notes(unit, saved_bytes(old));
  EXPECT_EQ(unit,
            (Unit{.name = "Ravi", .health = 75, .mana = 50, .speed = 0.1, .gold = 200, .rank = Rank::scout}));
  EXPECT_THAT(report, HasSubstr("renamed health"));
  EXPECT_THAT(report, HasSubstr("dropped armour"));
  EXPECT_EQ(report, text_notes(unit, old));
}

TEST(BinaryEvolution, AShortListHasTheNotesOfText) {
  std::vector<OldUnit> old = old_units(10);
  old[3].hp = 101;
  std::vector<Unit> units;
  std::vector<Unit> from_text;
  EXPECT_EQ(notes(units, saved_bytes(old)), text_notes(from_text, old));
  EXPECT_EQ(units, from_text);
}

TEST(BinaryEvolution, ALongListHasItsValuesAndEachNoteElevenTimes) {
  std::vector<Unit> units;
  const std::string report = notes(units, saved_bytes(old_units(1000)));
  ASSERT_EQ(units.size(), 1000U) << report;
  constexpr Rank ranks[] = {Rank::grunt, Rank::captain, Rank::recruit, Rank::scout};
  for (int i = 0; const Unit& unit : units) {
    EXPECT_EQ(unit, (Unit{"unit " + std::to_string(i), i % 100, 50, 0.1, static_cast<std::uint8_t>(i),
                          ranks[i % 4]}));
    ++i;
  }
  // Two fields dropped and one renamed; an enumerator renamed and another retired.
  EXPECT_EQ(std::ranges::count(report, '\n'), 5 * 11);
  for (const char* line : {"dropped [9].armour:", "dropped [*].armour:", "dropped [*].motto:",
                           "renamed [*].health:", "renamed [*].rank:", "dropped [*].rank:"})
    EXPECT_THAT(report, HasSubstr(line));
}

template <class T>
struct Armies {
  TAIN_CLASS(Armies)
  TAIN_MEMBER(ours, saved) std::vector<T> ours;
  TAIN_MEMBER(theirs, saved) std::list<T> theirs;
  TAIN_MEMBER(leader, saved) T leader;
};

TEST(BinaryEvolution, ATypeInSeveralPlacesIsReportedInEach) {
  const std::vector<OldUnit> many = old_units(50);
  Armies<Unit> armies;
  const std::string report =
      notes(armies, saved_bytes(Armies<OldUnit>{many, {many.begin(), many.end()}, many[1]}));
  for (const char* line :
       {"dropped ours[*].armour:", "dropped theirs[0].armour:", "dropped theirs[*].armour:",
        "renamed theirs[1].rank:", "dropped leader.armour:", "renamed leader.rank:"})
    EXPECT_THAT(report, HasSubstr(line));
  EXPECT_TRUE(std::ranges::equal(armies.ours, armies.theirs));
}

TEST(BinaryEvolution, ANumberThatNoLongerFitsFailsWithItsPathAndChangesNothing) {
  std::vector<OldUnit> old = old_units(100);
  old[70].gold = 300;
  Armies<Unit> armies{.ours = {Unit()}, .theirs = {}, .leader = {}};
  const tain::Error error = refusal(armies, saved_bytes(Armies<OldUnit>{old, {}, {}}));
  EXPECT_EQ(error.code(), ErrorCode::out_of_range);
  EXPECT_THAT(error.message(), HasSubstr(".ours[70].gold: \"300\" is out of the range 0 to 255"));
  EXPECT_EQ(armies.ours, std::vector<Unit>(1));
}

struct Limited {
  TAIN_CLASS(Limited)
  TAIN_MEMBER(level, saved, bounded(-5, 5)) std::int8_t level = 0;
  TAIN_MEMBER(volume, saved, bounded(0, 0.1)) float volume = 0;
  TAIN_MEMBER(rolls, saved, bounded(1, 1000)) std::vector<std::uint8_t> rolls;
  bool operator==(const Limited&) const = default;
};

TEST(BinaryEvolution, EveryNumberOutsideItsBoundsIsClampedAndReported) {
  std::vector<Limited> wild(40, {-5, 0.1F, {1, 255}});
  std::vector<Limited> tame = wild;
  wild[20] = {-6, 0.2F, {0, 6}};
  tame[20] = {-5, 0.1F, {1, 6}};
  wild[39] = {6, NAN, {}};
  tame[39] = {5, 0, {}};
  std::vector<Limited> loaded;
  const std::string report = notes(loaded, saved_bytes(wild));
  EXPECT_EQ(loaded, tame);
  EXPECT_EQ(std::ranges::count(report, '\n'), 5);
  EXPECT_EQ(report, text_notes(loaded, wild));
}

TEST(BinaryEvolution, NumbersConvertAsTheirTextWould) {
  // Halfway between two floats, where rounding the double and parsing its digits can differ.
  const std::vector<double> reals{0.1,   -1e30, 1 + 0x1p-24, 1 + 0x3p-24, 7.038531e-26,
                                  1e-40, 0,     -0.0,        INFINITY};
  std::vector<float> narrowed;
  std::vector<float> from_text;
  EXPECT_EQ(notes(narrowed, saved_bytes(reals)), text_notes(from_text, reals));
  EXPECT_TRUE(tain::equal(narrowed, from_text));
  EXPECT_EQ(refusal(narrowed, saved_bytes(std::vector{1e39})).code(), ErrorCode::out_of_range);

  std::vector<int> whole;
  EXPECT_EQ(notes(whole, saved_bytes(std::vector{3.0, -100.0})), "");
  EXPECT_EQ(whole, (std::vector{3, -100}));
  EXPECT_THAT(refusal(whole, saved_bytes(std::vector{3.5})).message(),
              HasSubstr("\"3.5\" is not an integer"));
}

enum class MoreColours : std::uint8_t { red, orange, green, blue };
TAIN_ENUM(MoreColours, red, orange, green, blue)

TEST(BinaryEvolution, AnEnumeratorInsertedInTheMiddleChangesNoMeaning) {
  using enum corpus::Colour;
  std::vector<MoreColours> loaded;
  EXPECT_EQ(notes(loaded, saved_bytes(std::vector{blue, green, red, green})), "");
  EXPECT_EQ(loaded,
            (std::vector{MoreColours::blue, MoreColours::green, MoreColours::red, MoreColours::green}));
}

TEST(BinaryEvolution, AnEnumeratorThatIsGoneFailsOnlyWhereItIsUsed) {
  std::vector<corpus::Colour> loaded;
  EXPECT_EQ(notes(loaded, saved_bytes(std::vector{MoreColours::blue})), "");
  EXPECT_THAT(refusal(loaded, saved_bytes(std::vector{MoreColours::blue, MoreColours::orange})).message(),
              HasSubstr("[1]: corpus::Colour has no enumerator \"orange\""));
}

TEST(BinaryEvolution, AValueWithoutANameIsKeptAndReported) {
  const std::vector odd{corpus::Colour::blue, corpus::Colour{3}};
  std::vector<corpus::Colour> loaded;
  EXPECT_THAT(notes(loaded, saved_bytes(odd)), testing::StartsWith("converted [1]:"));
  EXPECT_EQ(loaded, odd);
}

enum class NewLayers : std::uint8_t { air = 1, lava = 2, water = 4, ground = 8 };
TAIN_ENUM((NewLayers, bitmask), air, lava, water, ground)

TEST(BinaryEvolution, FlagsFollowTheirNames) {
  std::vector<NewLayers> loaded;
  EXPECT_EQ(notes(loaded, saved_bytes(std::vector{corpus::Layers{0x8001}, corpus::Layers{0x8002}})), "");
  EXPECT_EQ(loaded, (std::vector{NewLayers{9}, NewLayers{5}}));
}

TEST(BinaryEvolution, ARetiredEnumeratorTakesItsMapEntryAlong) {
  std::map<Rank, int> loaded;
  EXPECT_THAT(notes(loaded, saved_bytes(std::map<OldRank, int>{{OldRank::chief, 1}, {OldRank::ghost, 2}})),
              HasSubstr("dropped [ghost]"));
  EXPECT_EQ(loaded, (std::map<Rank, int>{{Rank::captain, 1}}));
}

TEST(BinaryEvolution, AlternativesFollowTheirNames) {
  using Reordered = std::variant<std::string, bool, std::int64_t, std::monostate>;
  std::vector<Reordered> loaded;
  EXPECT_THAT(notes(loaded, saved_bytes(std::vector<corpus::Choice>{{}, "four", 4})),
              testing::StartsWith("converted [2]:"));
  EXPECT_EQ(loaded, (std::vector<Reordered>{std::monostate(), "four", std::int64_t{4}}));
}

struct Ring : corpus::Circle {
  TAIN_CLASS(Ring, tain::bases<corpus::Circle>, renamed_from("old::Hoop"), renamed_from("older::Loop"))
};

TEST(BinaryEvolution, ADynamicTypeLoadsUnderEachFormerName) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Ring>());
  for (const char* name : {"old::Hoop", "older::Loop"}) {
    const Bytes bytes = file({2, list, dynamic, record, name, 0, 0, 1, "radius", u8, first},
                             {20, repeat(20, join({first + 1, 7}))});
    std::vector<std::shared_ptr<corpus::Shape>> loaded;
    EXPECT_THAT(notes(loaded, bytes, {.registry = &registry}), HasSubstr("renamed [*]:"));
    ASSERT_EQ(loaded.size(), 20U);
    ASSERT_TRUE(tain::is_a<Ring>(*loaded.back()));
    EXPECT_EQ(loaded.back()->identity().second, 7);
  }
}

TEST(BinaryEvolution, AChangeOfKindFollowsTheSharedRules) {
  Box<std::optional<int>> maybe;
  EXPECT_EQ(notes(maybe, saved_bytes(Box<int>{4})), "");
  EXPECT_EQ(maybe.value, 4);

  Box<std::string> text;
  EXPECT_THAT(notes(text, saved_bytes(Box<int>{4})), testing::StartsWith("converted value:"));
  EXPECT_EQ(text.value, "4");

  std::array<float, 2> pair{};
  EXPECT_THAT(notes(pair, saved_bytes(std::vector{1.0, 2.0, 3.0})), testing::StartsWith("dropped [2]:"));
  EXPECT_EQ(pair, (std::array{1.0F, 2.0F}));

  EXPECT_EQ(refusal(text, saved_bytes(Box<corpus::Item>())).code(), ErrorCode::wrong_type);
}

TEST(BinaryEvolution, AnyFileDecodesByItsSchemaAlone) {
  for (const bool omit : {false, true}) {
    tain::Tree whole;
    EXPECT_EQ(notes(whole, saved_bytes(corpus::full(), {.omit_defaults = omit}), {}), "");
    ASSERT_NE(whole.find("pointers"), nullptr);
    EXPECT_EQ(whole.find("pointers")->find("shape")->find("$type")->as<std::string>(), "corpus::Circle");
    EXPECT_EQ(whole.find("scalars")->find("layers")->as<std::string>(), "ground|air");
    corpus::Everything loaded;
    EXPECT_EQ(notes(loaded, saved_bytes(whole)), "");
    EXPECT_TRUE(loaded == corpus::full());
  }
}

struct Wrapped {
  corpus::Everything all;
  int value = 0;
};
TAIN_DESCRIBE(Wrapped, all, value)

TEST(BinaryEvolution, ADroppedFieldOfEveryKindIsPassedOver) {
  for (const bool omit : {false, true}) {
    Box<int> loaded;
    EXPECT_THAT(notes(loaded, saved_bytes(Wrapped{corpus::full(), 4}, {.omit_defaults = omit}), {}),
                testing::StartsWith("dropped all:"));
    EXPECT_EQ(loaded.value, 4);
  }
}

struct Purse {
  TAIN_CLASS(Purse, named("Purse"), versioned(2))
  TAIN_MEMBER(cents, saved) int cents = 0;
  TAIN_MEMBER(to_cents, migrates_from(0)) static void to_cents(tain::Tree& tree) {
    tree.set("cents", tree.find("value")->as<int>().value_or(0) * 100);
    tree.erase("value");
  }
};

struct Merchant : Purse {
  TAIN_CLASS(Merchant, tain::bases<Purse>)
};

TEST(BinaryEvolution, OnlyAnOlderVersionIsMigrated) {
  Purse purse;
  EXPECT_THAT(notes(purse, saved_bytes(Box<int>{3})), HasSubstr("migrated from version 0"));
  EXPECT_EQ(purse.cents, 300);
  EXPECT_EQ(notes(purse, file({1, record, "Purse", 0, 1, "", 1, 1, "cents", u8, first}, {5})), "");
  EXPECT_EQ(purse.cents, 5);
  EXPECT_EQ(refusal(purse, file({1, record, "Purse", 0, 1, "", 3, 0, first}, {0})).code(),
            ErrorCode::version);
}

TEST(BinaryEvolution, ABaseHasAVersionOfItsOwn) {
  Merchant merchant;
  merchant.cents = 9;
  EXPECT_EQ(saved_bytes(merchant),
            file({1, record, "binary_tests::evolution::Merchant", 0, 1, "Purse", 2, 1, "cents", i32, first},
                 {little(9, 4)}));
  EXPECT_EQ(notes(merchant, saved_bytes(merchant)), "");
  EXPECT_THAT(notes(merchant, file({1, record, "M", 0, 1, "Purse", 0, 1, "value", u8, first}, {2})),
              HasSubstr("migrated"));
  EXPECT_EQ(merchant.cents, 200);
  EXPECT_EQ(refusal(merchant, file({1, record, "M", 0, 1, "Purse", 3, 0, first}, {0})).code(),
            ErrorCode::version);
}

struct Bundle {
  std::string name;
  int count = 12;
  bool operator==(const Bundle&) const = default;
};
TAIN_DESCRIBE(Bundle, name, count)

TEST(BinaryEvolution, OnlyOmittedValuesFollowAChangedDefault) {
  const std::vector<corpus::Item> items{{"rope", 1}, {"nail", 500}};
  std::vector<Bundle> loaded;
  EXPECT_EQ(notes(loaded, saved_bytes(items, {.omit_defaults = true})), "");
  EXPECT_EQ(loaded, (std::vector<Bundle>{{"rope", 12}, {"nail", 500}}));
  EXPECT_EQ(notes(loaded, saved_bytes(items)), "");
  EXPECT_EQ(loaded, (std::vector<Bundle>{{"rope", 1}, {"nail", 500}}));
}

TEST(BinaryEvolution, AFormerAndAPresentNameTogetherAreRefused) {
  Unit unit;
  EXPECT_EQ(refusal(unit, file({1, record, "U", 0, 0, 2, "life", u8, "health", u8, first}, {1, 2})).code(),
            ErrorCode::ambiguous);
}

}  // namespace binary_tests::evolution

// What the text format reads, reports and refuses.

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace text_load_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

Player ravi() {
  Player player;
  player.name = "Ravi";
  player.health = 75;
  player.speed = 2.5F;
  player.colour = Colour::green;
  player.items = {{"rope", 2}, {"torch", 1}};
  return player;
}

TEST(TextLoad, ReadsWhatPeopleType) {
  const char* const items = "items[0].name=rope\nitems[0].count=2\nitems[1].name=torch\n";
  const std::string texts[] = {
      "name=Ravi\r\nhealth=75\r\nspeed=2.5\r\ncolour=green\r\n",
      "name=Ravi\rhealth=75\rspeed=2.5\rcolour=green\r",
      "\xef\xbb\xbfname=Ravi\nhealth=75\nspeed=2.5\ncolour=green\n",
      "# Ravi, é\n\n  name = Ravi  \n\t\n\thealth\t=\t75\n  # speed=9\nspeed = +2.50\ncolour=green\n",
      "colour=green # looks\nspeed=25e-1\nhealth=75.0\nname=\"Ravi\" # quoted\n",
      "NAME=Ravi\nHealth=\"75\"\nSpeed=2.5\ncolour=GREEN\n"};
  for (const std::string& text : texts) {
    Player player;
    EXPECT_TRUE(succeeds(tain::text::load(player, text + items))) << text;
    EXPECT_EQ(player, ravi()) << text;
  }
}

TEST(TextLoad, TakesAListInAnyOrderOrOnOneLine) {
  for (const char* text : {"items[1].name=torch\nitems[0].count=2\nhealth=75\nitems[0].name=rope",
                           "items = [{name=rope, count=2}, {name=\"torch\"}]  # two",
                           "items[0]={name=rope, count=2}\nitems[1].name=torch\n"}) {
    Player player;
    EXPECT_TRUE(succeeds(tain::text::load(player, text))) << text;
    EXPECT_EQ(player.items, ravi().items) << text;
  }
}

TEST(TextLoad, ABareStringIsTakenAsItStands) {
  for (const std::string name :
       {"[AFK] Bob", "#ff8800", "C#", "a=b", "C:\\new", "null", "007", "{x}", "it's \"so\"", ""}) {
    Player player;
    EXPECT_TRUE(succeeds(tain::text::load(player, "name=" + name))) << name;
    EXPECT_EQ(player.name, name);
  }
}

TEST(TextLoad, UnderKeepMissingAFieldKeepsItsValueAndAListIsReplacedWhole) {
  Player player = ravi();
  Player expected = ravi();
  EXPECT_TRUE(succeeds(tain::text::load(player, "", {.keep_missing = true})));
  EXPECT_TRUE(succeeds(tain::text::load(player, "at.y=3\nitems[0].name=axe\n", {.keep_missing = true})));
  expected.at.y = 3;
  expected.items = {{"axe", 1}};
  EXPECT_EQ(player, expected);
}

TEST(TextLoad, ReportsWhatItDroppedRenamedConvertedOrClamped) {
  Player player;
  const auto report = tain::text::load(player, "hp=250\nsped=1\nzoom=2\nat.w=1\ncolour=2\ncoins=5\n");
  ASSERT_TRUE(succeeds(report));
  EXPECT_FALSE(report->clean());
  EXPECT_EQ(report->to_string(), R"(renamed health: read from its former name "hp"
clamped health: 250 is outside 0 to 100 and became 100
dropped sped: corpus::Player has no such property; did you mean "speed"?
dropped zoom: corpus::Player does not save this property
dropped at.w: corpus::Vec3 has no such property
converted colour: "2" was read as "blue"
)");
  Player expected;
  expected.colour = Colour::blue;
  expected.coins = 5;
  EXPECT_EQ(player, expected);
}

TEST(TextLoad, AnEnumValueWithoutANameIsKeptAndReported) {
  Player player;
  player.colour = Colour{9};
  Player loaded;
  const auto report = tain::text::load(loaded, text_of(tain::text::save(player)));
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(loaded.colour, Colour{9});
  EXPECT_EQ(report->notes().size(), 1U);
}

TEST(TextLoad, AFailureNamesTheLineAndChangesNothing) {
  struct Case {
    std::string line;
    tain::ErrorCode code;
    const char* message;
  };
  const Case cases[] = {
      {"speed=4,5", bad_syntax,
       R"(Player.speed: "4,5" is not a number; write it with a decimal point and no comma (line 3, column 7))"},
      {"health=12abc", bad_syntax, "is not an integer"},
      {"health=", bad_syntax, "is not an integer"},
      {"health=3.5", wrong_type, "is not an integer"},
      {"health=3000000000", out_of_range, "-2147483648 to 2147483647"},
      {"speed=1e39", out_of_range, "32-bit float"},
      {"colour=purple", not_found, "no enumerator"},
      {"health: 75", bad_syntax, "has no ="},
      {"=75", bad_syntax, "is missing"},
      {"name=again", ambiguous, "given twice"},
      {"NAME=again", ambiguous, "given twice"},
      {"at=5", wrong_type, "expected the properties of corpus::Vec3"},
      {"health.x=5", wrong_type, "expected an integer"},
      {"items[1].name=Bob # friend", ambiguous, "put the text in double quotes"},
      {"items[1].name=\"open", bad_syntax, "no closing quote"},
      {R"(items[1].name="C:\games")", bad_syntax, "backslash"},
      {"items[2].name=gap", out_of_range, "but no element 1"},
      {"# caf\xe9", bad_syntax, "not UTF-8"},
      {std::string("#\0", 2), bad_syntax, "null character"}};
  for (const Case& bad : cases) {
    Player player = ravi();
    const auto report = tain::text::load(player, "name=Mira\r\nitems[0].name=axe\n" + bad.line + "\n");
    EXPECT_TRUE(fails(report, bad.code, bad.message)) << bad.line;
    EXPECT_TRUE(fails(report, bad.code, "(line 3, ")) << bad.line;
    EXPECT_EQ(player, ravi()) << bad.line;
  }
}

TEST(TextLoad, AFailureOnTheLastLineLeavesEveryKindUntouched) {
  Everything all = full();
  std::string text = text_of(tain::text::save(Everything{}));
  text.replace(text.rfind("adapted.guid="), std::string::npos, "adapted.guid=xyz\n");
  EXPECT_TRUE(fails(tain::text::load(all, text), bad_syntax, "adapted.guid: a GUID is"));
  EXPECT_TRUE(all == full());
}

TEST(TextLoad, ANumberOutsideItsTypeIsNeverClamped) {
  Everything all;
  for (const char* text :
       {"scalars.u8=300\n", "scalars.u64=-1\n", "unaddressed.small=8\n", "unaddressed.label=eight888\n"})
    EXPECT_TRUE(fails(tain::text::load(all, text), out_of_range)) << text;
  EXPECT_TRUE(all == Everything{});
}

TEST(TextLoad, RefusesUtf16AndAConstObject) {
  Player player;
  EXPECT_TRUE(fails(tain::text::load(player, std::string("\xff\xfen\0a\0", 6)), bad_syntax, "UTF-16"));
  EXPECT_TRUE(fails(tain::text::load(std::as_const(player), "health=1\n"), not_editable, "const"));
}

enum class Unit : std::uint8_t { milli, mega };
TAIN_ENUM(Unit, (milli, named("mm")), (mega, named("Mm")))

struct Cased {
  TAIN_CLASS(Cased)
  TAIN_MEMBER(lower, saved, named("id")) int lower = 0;
  TAIN_MEMBER(upper, saved, named("ID")) int upper = 0;
  TAIN_MEMBER(unit, saved) Unit unit = Unit::milli;
};

TEST(TextLoad, AnotherLetterCaseMustFitOneNameOnly) {
  Cased cased;
  EXPECT_TRUE(succeeds(tain::text::load(cased, "ID=2\nid=1\nunit=Mm\n")));
  EXPECT_TRUE(cased.lower == 1 && cased.upper == 2 && cased.unit == Unit::mega);
  EXPECT_TRUE(fails(tain::text::load(cased, "Id=3\n"), ambiguous, R"(could be "id" or "ID")"));
  EXPECT_TRUE(fails(tain::text::load(cased, "unit=MM\n"), ambiguous));
}

TEST(TextLoad, APolymorphicMemberNeedsARegistry) {
  Pointers pointers;
  EXPECT_TRUE(
      fails(tain::text::load(pointers, "shape.$type=corpus::Circle\n"), not_found, "needs a registry"));
  EXPECT_TRUE(fails(tain::text::load(pointers, "shape.at.x=1\n"), unsupported, "abstract"));
}

}  // namespace text_load_test

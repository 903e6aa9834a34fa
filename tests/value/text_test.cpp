// Single values as text: get_text, set_text and details.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace text_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

std::vector<std::string> all_paths(tain::View object) {
  std::vector<std::string> paths(1);
  for (std::size_t next = 0; next < paths.size(); ++next) {
    const auto children = tain::child_paths(object, paths[next]);
    EXPECT_TRUE(succeeds(children)) << paths[next];
    if (children) paths.insert(paths.end(), children->begin(), children->end());
  }
  return paths;
}

TEST(ValueText, EveryPathTakesBackItsOwnText) {
  const Everything original = full();
  const std::vector<std::string> paths = all_paths(original);
  ASSERT_GT(paths.size(), 150U);
  for (const std::string& path : paths) {
    Everything all = full();
    const std::string text = text_of(tain::get_text(all, path));
    const auto done = tain::set_text(all, path, text);
    const bool in_set = path.contains("colours[") || path.contains("tags[") || path.contains("rolls[");
    EXPECT_TRUE(in_set ? fails(done, not_editable) : succeeds(done)) << path << "=" << text;
    EXPECT_TRUE(all == original) << path << "=" << text;
  }
}

TEST(ValueText, TheTextOfEachPropertyRebuildsItInADefaultObject) {
  const Everything original = full();
  Everything all;
  // Text can name only the dynamic types that the value already holds.
  all.pointers.shape = tain::make_unique<Circle>();
  all.pointers.shapes = {nullptr, nullptr, tain::make_shared<Square>()};
  for (const std::string& path : all_paths(original)) {
    if (path.empty() || path.contains('.') || path.contains('[')) continue;
    EXPECT_TRUE(succeeds(tain::set_text(all, path, text_of(tain::get_text(original, path))))) << path;
  }
  EXPECT_TRUE(all == original);
}

TEST(ValueText, EachKindHasItsSpelling) {
  const Everything all = full();
  const std::pair<const char*, const char*> cases[] = {
      {"name", "Ravi"},
      {"scalars.flag", "true"},
      {"scalars.i8", "-128"},
      {"scalars.u64", "18446744073709551615"},
      {"scalars.layers", "ground|air"},
      {"lists.nested", "[[], [1, 2]]"},
      {"lists.items[0]", R"({name="rope", count=2})"},
      {"maps.by_colour", "{red=[], green=[1]}"},
      {"choices.emptied", "null"},
      {"choices.nickname", R"("null")"},
      {"choices.inner_empty", "[null]"},
      {"choices.choices[1]", "{i32=4}"},
      {"choices.pair", R"([1, "one"])"},
      {"pointers.shape", "{$type=corpus::Circle, at={x=1, y=0, z=0}, radius=2.5}"},
      {"adapted.guid", "0123456789abcdef"}};
  for (const auto& [path, text] : cases) EXPECT_EQ(text_of(tain::get_text(all, path)), text);
}

TEST(ValueText, AFloatIsTheShortestTextThatGivesItBack) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::pair<float, const char*> cases[] = {
      {4.5F, "4.5"},     {0.1F + 0.2F, "0.3"}, {1e-40F, "1e-40"},         {-0.0F, "-0"},
      {infinity, "inf"}, {-infinity, "-inf"},  {16777216.0F, "16777216"}, {std::nanf(""), "nan"}};
  for (const auto& [value, text] : cases) {
    Vec3 vector{value, 1, 1};
    EXPECT_EQ(text_of(tain::get_text(vector, "x")), text);
    EXPECT_TRUE(succeeds(tain::set_text(vector, "y", text)));
    EXPECT_EQ(std::bit_cast<std::uint32_t>(vector.y), std::bit_cast<std::uint32_t>(value)) << text;
  }
  EXPECT_EQ(text_of(tain::get_text(full(), "scalars.f64")), "0.30000000000000004");
}

TEST(ValueText, IntegersAreExactInEverySpelling) {
  const std::pair<const char*, std::int64_t> cases[] = {{"9007199254740993", 9007199254740993},
                                                        {"9007199254740993.0", 9007199254740993},
                                                        {"9.007199254740993e15", 9007199254740993},
                                                        {"-9223372036854775808", INT64_MIN},
                                                        {" +12 ", 12},
                                                        {"010", 10},
                                                        {"0xff", 255},
                                                        {"1200e-2", 12},
                                                        {"0e99999999999999999999", 0}};
  for (const auto& [text, value] : cases) {
    Scalars scalars;
    scalars.i64 = 1;
    EXPECT_TRUE(succeeds(tain::set_text(scalars, "i64", text)));
    EXPECT_EQ(scalars.i64, value) << text;
  }
}

TEST(ValueText, WhatIsNotTheNumberIsRefused) {
  Scalars scalars;
  for (const char* text : {"12abc", "", "-", ".", "+-1", "1 2", "1e", "0x", "1,000", "1_000", "null", "nan"})
    EXPECT_TRUE(fails(tain::set_text(scalars, "i32", text), bad_syntax, "is not an integer")) << text;
  for (const char* text : {"4,5", "", "4.5.1", "4.5f", "--1", "+-1", "e5"})
    EXPECT_TRUE(fails(tain::set_text(scalars, "f32", text), bad_syntax, "is not a number")) << text;
  EXPECT_TRUE(fails(tain::set_text(scalars, "i32", "3.5"), wrong_type, R"(i32: "3.5" is not an integer)"));
  EXPECT_TRUE(fails(tain::set_text(scalars, "u8", "300"), out_of_range, "0 to 255"));
  EXPECT_TRUE(fails(tain::set_text(scalars, "u8", "-1"), out_of_range));
  EXPECT_TRUE(fails(tain::set_text(scalars, "u64", "18446744073709551616"), out_of_range));
  EXPECT_TRUE(fails(tain::set_text(scalars, "i64", "-9223372036854775809"), out_of_range));
  EXPECT_TRUE(fails(tain::set_text(scalars, "i64", "1e99999999999"), out_of_range));
  EXPECT_TRUE(fails(tain::set_text(scalars, "f32", "1e39"), out_of_range));
  EXPECT_TRUE(fails(tain::set_text(scalars, "flag", "2"), bad_syntax, "is not true or false"));
  EXPECT_EQ(scalars, Scalars{});
}

TEST(ValueText, EveryNameOfAnEnumParsesAndTheFirstPrints) {
  Scalars scalars = full().scalars;
  const char* const cases[][3] = {{"mood", "content", "calm"},
                                  {"mood", "CROSS", "cross"},
                                  {"mood", "127", "elated"},
                                  {"mood", "-128", "furious"},
                                  {"era", "middle", "middle"},
                                  {"era", "18446744073709551615", "last"},
                                  {"layers", "water | ground", "surface"},
                                  {"layers", "", "none"},
                                  {"layers", "surface|air", "ground|water|air"}};
  for (const auto& [path, typed, shown] : cases) {
    EXPECT_TRUE(succeeds(tain::set_text(scalars, path, typed)));
    EXPECT_EQ(text_of(tain::get_text(scalars, path)), shown);
  }
  EXPECT_EQ(scalars.mood, Mood::furious);
  EXPECT_EQ(scalars.era, Era::last);
  EXPECT_EQ(scalars.layers, Layers{0x8003});
  EXPECT_TRUE(fails(tain::set_text(scalars, "colour", "gren"), not_found, R"(did you mean "green"?)"));
  EXPECT_TRUE(fails(tain::set_text(scalars, "colour", "red|green"), not_found));
  EXPECT_TRUE(fails(tain::set_text(scalars, "colour", "256"), out_of_range));
  EXPECT_TRUE(fails(tain::set_text(scalars, "layers", "ground|4"), out_of_range));
}

struct Neighbours {
  std::uint8_t before = 0xaa;
  Mood mood = Mood::calm;
  std::uint8_t after[6] = {0xbb, 0xbb, 0xbb, 0xbb, 0xbb, 0xbb};
};
TAIN_DESCRIBE((Neighbours, partial), mood)

TEST(ValueText, AnEightBitEnumLeavesItsNeighboursAlone) {
  const auto bytes = [](const Neighbours& value) { return std::bit_cast<std::uint64_t>(value); };
  Neighbours value;
  EXPECT_TRUE(succeeds(tain::set_text(value, "mood", "cross")));
  EXPECT_EQ(bytes(value), 0xbbbbbbbbbbbbffaa);
  EXPECT_TRUE(succeeds(tain::set(value, "mood", Mood::furious)));
  EXPECT_EQ(bytes(value), 0xbbbbbbbbbbbb80aa);
  for (const char* text : {"mood=cross\n", "MOOD=-1"}) {
    value.mood = Mood::calm;
    EXPECT_TRUE(succeeds(tain::text::load(value, text)));
    EXPECT_EQ(bytes(value), 0xbbbbbbbbbbbbffaa);
  }
}

TEST(ValueText, AStringTakesTheTextExactly) {
  Player player;
  for (const char* text : {" padded ", "\"quoted\"", "null", "[1]", "a\nb", ""}) {
    EXPECT_TRUE(succeeds(tain::set_text(player, "name", text)));
    EXPECT_EQ(player.name, text);
  }
}

TEST(ValueText, ARecordKeepsThePropertiesThatTheTextLeavesOut) {
  Everything all = full();
  const Shape* const shape = all.pointers.shape.get();
  EXPECT_TRUE(succeeds(tain::set_text(all, "lists.items[0]", "{count=5}")));
  EXPECT_EQ(all.lists.items[0], (Item{"rope", 5}));
  EXPECT_TRUE(succeeds(tain::set_text(all, "pointers.shape", "{radius=3}")));
  EXPECT_EQ(all.pointers.shape.get(), shape);
  EXPECT_EQ(shape->identity().second, 3);
  EXPECT_TRUE(succeeds(tain::set_text(all, "pointers", "{owned={count=6}, shape={at={y=2}}}")));
  EXPECT_EQ(*all.pointers.owned, (Item{"key", 6}));
  EXPECT_EQ(all.pointers.shape->at, (Vec3{1, 2, 0}));
  EXPECT_EQ(all.pointers.shape->identity().second, 3);
}

TEST(ValueText, AMistakeAnywhereInAValueChangesNothing) {
  Everything all = full();
  const auto set = [&](const char* path, const std::string& text) { return tain::set_text(all, path, text); };
  EXPECT_TRUE(fails(set("lists.items[0]", "{name=a, cuont=5}"), not_found, R"(did you mean "count"?)"));
  EXPECT_TRUE(fails(set("lists.items[0]", "{count=1, count=2}"), ambiguous, "twice"));
  EXPECT_TRUE(fails(set("lists.queue", "[1, 2, x]"), bad_syntax, "queue[2]"));
  EXPECT_TRUE(fails(set("lists.queue", "[1, 2"), bad_syntax));
  EXPECT_TRUE(fails(set("lists.queue", "[1] 2"), bad_syntax));
  EXPECT_TRUE(fails(set("lists.queue", repeated("[", 100'000)), limit));
  EXPECT_TRUE(fails(set("lists.colours", "[red, 7]"), out_of_range));
  EXPECT_TRUE(fails(set("unaddressed.row", "[1, 2, 3, 4]"), not_found, "has only 3 elements"));
  EXPECT_TRUE(fails(set("unaddressed", "{on=false, small=8}"), out_of_range, "bit-field"));
  EXPECT_TRUE(fails(set("pointers.shape", "{$type=corpus::Square}"), not_found, "holds now"));
  EXPECT_TRUE(fails(set("", "{name=Mira, health=101}"), out_of_range));
  EXPECT_TRUE(all == full());
}

TEST(Details, ShowsEachPropertyWithItsBoundsTooltipAndGroup) {
  Player player;
  player.items = {{"rope", 2}};
  EXPECT_EQ(tain::details(player), R"(corpus::Player
  name = "Asha"
  health = 100 (0 to 100)
  speed = 4.5  # Metres a second
  coins = 0 (read-only)
  at = {x=0, y=0, z=0}
  items
    [0]
      name = "rope"
      count = 2
  zoom = 1 (0.1 to 8)
  id = 7 (read-only)
  -- Looks --
  colour = red
)");
}

TEST(Details, ShowsTheDynamicTypeAndTellsTwoNullsApart) {
  const std::string text = tain::details(full());
  EXPECT_TRUE(text.contains("shape <corpus::Circle>\n")) << text;
  EXPECT_TRUE(text.contains("emptied = null\n"));
  EXPECT_TRUE(text.contains("inner_empty = [null]\n"));
}

TEST(Details, StopsAtACycle) {
  const auto ring = std::make_shared<Link>();
  ring->next = ring;
  ring->others = {ring};
  EXPECT_EQ(tain::details(*ring),
            "corpus::Link\n  value = 0\n  next = <cycle>\n  others\n    [0] = <cycle>\n");
  EXPECT_EQ(tain::get_text(ring, "").value(),
            R"({$id=@1, value=0, next={$shared=@1}, others=[{$shared=@1}]})");
  *ring = {};
}

}  // namespace text_test

// Comments and trailing commas change nothing. What is still refused is in fault_test.cpp.

#include "json/fixtures.hpp"
#include "support/commented.hpp"

namespace json_test::comments {

TEST(JsonComments, AreAcceptedAsPeopleWriteThem) {
  for (const char* const text : {
           "// tuned\n{\n  // louder\n  \"health\": 5, // was 4\n  \"stock\": {\"a\": 1,},\n}\n// end",
           "\xef\xbb\xbf/* tuned */\r\n{\"health\": 5,\r\n\"stock\": {\"a\": 1, /* \"b\": 2 */},}",
           "{// old Mac\r\"health\": 5// low\r,\"stock\": {\"a\": 1}}",
           "{/**/\"health\"/**/:/**/5/**/,/**/\"stock\"/**/:/**/{\"a\":1/**/,/**/}/**/}/**/",
           "{\"health\": 5, /* it's \"low */ \"stock\": {\"a\": 1}} // \xa9 caf\xe9",
       }) {
    Hero hero;
    EXPECT_EQ(load(hero, text), "") << text;
    EXPECT_EQ(hero.health, 5) << text;
    EXPECT_EQ(hero.stock, (std::map<std::string, int>{{"a", 1}})) << text;
  }
}

TEST(JsonComments, AStringHasNone) {
  std::vector<std::string> texts;
  EXPECT_EQ(load(texts, R"(["http://a", "/* b */", "c,]", "\"//d", "e\\", /* " */ "\\\"/*",])"), "");
  EXPECT_THAT(texts, testing::ElementsAre("http://a", "/* b */", "c,]", "\"//d", "e\\", "\\\"/*"));
}

TEST(JsonComments, NeitherCountsAsAnElementOrALevel) {
  std::array<float, 2> pair{};
  EXPECT_EQ(outcome(tain::json::load(pair, "[1, /* [[[ 5, 6, */ 2,]", {.max_depth = 1})), "");
  EXPECT_THAT(pair, testing::ElementsAre(1, 2));
}

TEST(JsonComments, ChangeNoValueOfAnyKind) {
  const std::string text = compact(corpus::full());
  for (unsigned seed = 0; seed < 20; ++seed) {
    corpus::Everything all;
    EXPECT_EQ(load(all, commented::with_comments(text, seed)), "") << seed;
    EXPECT_EQ(compact(all), text) << seed;
  }
}

TEST(JsonComments, TheLoadsHookRunsOnce) {
  const auto purse = tain::make_unique<Purse>();
  EXPECT_EQ(load(*purse, R"({"$version": 2, "cents": 4 /* few */})"), "");
  EXPECT_EQ(purse->cents, 4);
  EXPECT_EQ(purse->loads, 1);
}

}  // namespace json_test::comments

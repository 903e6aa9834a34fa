#include "json/fixtures.hpp"

namespace json_test::faults {

using namespace std::string_view_literals;

struct Fault {
  std::string_view text;
  const char* path;
  const char* cause;
  int line;
  int column;
};

TEST(JsonFaults, EachHasItsPathCauseLineAndColumn) {
  const Fault faults[] = {
      {"# title\n{}", "Hero", "starts with //", 1, 1},
      {"{\"health\": 5 / 2}", "Hero", "expected a comma or }", 1, 14},
      {"{\"health\": 5 /* low }", "Hero", "close it with */", 1, 14},
      {"{}\n/*/", "Hero", "close it with */", 2, 1},
      {"{} */", "Hero", "nothing after", 1, 4},
      {"/* a /* b */ c */ {}", "Hero", "expected a value", 1, 14},
      {"{\"health\": 1/**/2}", "Hero", "expected a comma or }", 1, 17},
      {"{\"health\": 5 // }", "Hero", "cut short", 1, 18},
      {"{,}", "Hero", "expected a key", 1, 2},
      {R"({"items": [,]})", "Hero.items[0]", "expected a value", 1, 12},
      {R"({"items": [/**/,]})", "Hero.items[0]", "expected a value", 1, 16},
      {R"({"items": [{},,]})", "Hero.items[1]", "expected a value", 1, 15},
      {R"({"health":,})", "Hero.health", "expected a value", 1, 11},
      {"{},", "Hero", "nothing after", 1, 3},
      {"/* a\r\n b\r c\n é */{\"health\": []}", "Hero.health", "found a list", 4, 17},
      {"// a\r{\"items\": [{},],\r/* \xa9\xe9 */\"health\": x}", "Hero.health", "expected a value", 3, 19},
      {"{'health': 5}", "Hero", "no single quotes", 1, 2},
      {R"({"name": 'Ravi'})", "Hero.name", "no single quotes", 1, 10},
      {"{“name”: 1}", "Hero", "no curly quotes", 1, 2},
      {"{\u00a0\"name\": 1}", "Hero", "invisible character", 1, 2},
      {"{\n<<<<<<< HEAD\n}", "Hero", "merge conflict", 2, 1},
      {"```json\n{}\n```", "Hero", "Markdown", 1, 1},
      {"\xef\xbb\xbf\xef\xbb\xbf{}", "Hero", "invisible character", 1, 1},
      {"{health: 5}", "Hero", "expected a key in double quotes", 1, 2},
      {R"({"name": Ravi})", "Hero.name", R"(expected a value, but found "Ravi")", 1, 10},
      {R"({"health" 5})", "Hero.health", "expected a colon", 1, 11},
      {"{\"name\": \"é\" \"health\": 5}", "Hero", "expected a comma or }", 1, 14},
      {R"({"items": [{}}})", "Hero.items", "expected a comma or ]", 1, 14},
      {R"({"other": True})", "Hero.other", "lower case", 1, 11},
      {R"({"other": -Infinity})", "Hero.other", "put it in double quotes", 1, 11},
      {R"({"health": 007})", "Hero.health", "not a JSON number", 1, 12},
      {R"({"name": "C:\games\"", "health": 5})", "Hero.name", "write \\\\ for a backslash", 1, 13},
      {R"({"name": "a\ud83d"})", "Hero.name", "half of a surrogate pair", 1, 12},
      {R"({"name": "\ude00"})", "Hero.name", "half of a surrogate pair", 1, 11},
      {"{\"name\": \"Ravi,\n\"health\": 5}", "Hero.name", "line ends inside a string", 1, 16},
      {"{\"name\": \"a\tb\"}", "Hero.name", "a tab", 1, 12},
      {"{\"items\": [{\n\"name\": \"caf\xe9\"}]}", "Hero.items[0].name", "not UTF-8", 2, 13},
      {"\xff\xfe{\0}\0"sv, "Hero", "UTF-16", 1, 1},
      {"\0{\0}"sv, "Hero", "UTF-16", 1, 1},
      {"{\0}\0"sv, "Hero", "UTF-16", 1, 1},
      {"{}\0\0"sv, "Hero", "null character", 1, 3},
      {"{}\n{}", "Hero", "nothing after the complete value", 2, 1},
      {"{},{}", "Hero", "nothing after the complete value", 1, 3},
      {"{}]", "Hero", "nothing after the complete value", 1, 3},
      {"{}],[{}", "Hero", "nothing after the complete value", 1, 3},
      {"{\"items\": [\n{\"count\": 1", "Hero.items[0]", "cut short", 2, 12},
      {"\xef\xbb\xbf{\"health\": []}", "Hero.health", "expected an integer, but found a list", 1, 12},
      {"{\n\"job\": \"smth\"}", "Hero.job", R"(did you mean "smith"?)", 2, 8},
      {"[]]", "Hero", "nothing after", 1, 3},
      {" [1]", "Hero", "but found a list", 1, 2},
  };
  for (const Fault& fault : faults) {
    Hero hero;
    EXPECT_THAT(load(hero, fault.text),
                AllOf(StartsWith("error: " + std::string(fault.path) + ": "), HasSubstr(fault.cause),
                      EndsWith("(line " + std::to_string(fault.line) + ", column " +
                               std::to_string(fault.column) + ")")));
    EXPECT_TRUE(hero == Hero{});
  }
}

TEST(JsonFaults, AnEmptyTextIsAnError) {
  Hero hero;
  for (const std::string_view text : {std::string_view(), " \n"sv, "\xef\xbb\xbf"sv, "// a\n/* b */"sv})
    EXPECT_THAT(load(hero, text), StartsWith("error: Hero: the text is empty"));
}

TEST(JsonFaults, WhatIsDroppedMustBeJsonToo) {
  for (const std::string value :
       {"tru",     "nul",       "nulll",       "falsey",    "1.",       "[1 2]",    "[1,,]",     "[,]",
        "[}",      "{]",        R"({"a"})",    R"({"a":})", R"({1:2})", R"("a":1)", R"("a":1})", R"(["a":1])",
        R"("\x")", R"("\u12")", R"({"\q":1})", R"("a"b)",   "\"\xc3\"", ":",        ""}) {
    Hero hero;
    std::array<float, 2> pair{};
    EXPECT_THAT(load(hero, R"({"other":)" + value + R"(,"health":1})"), StartsWith("error")) << value;
    EXPECT_THAT(load(hero, R"({"name":)" + value + R"(,"health":1})"), StartsWith("error")) << value;
    EXPECT_THAT(load(pair, "[1,2," + value + ",3]"), StartsWith("error")) << value;
  }
}

TEST(JsonFaults, EveryTruncationIsAnErrorThatSaysSo) {
  const std::string text = compact(corpus::full());
  corpus::Everything all;
  for (std::size_t size = 0; size < text.size(); ++size) {
    const auto report = tain::json::load(all, text.substr(0, size), {.registry = &registry()});
    ASSERT_FALSE(report) << size;
    ASSERT_EQ(report.error().code(), tain::ErrorCode::corrupt) << report.error().message();
  }
  EXPECT_TRUE(all == corpus::Everything{});
}

TEST(JsonLimits, LargerInputThanAllowedIsRefused) {
  Hero hero;
  EXPECT_TRUE(tain::json::load(hero, "{ }", {.max_bytes = 3}));
  EXPECT_EQ(tain::json::load(hero, "{  }", {.max_bytes = 3}).error().code(), tain::ErrorCode::limit);
}

TEST(JsonLimits, SavingAndLoadingAllowTheSameDepth) {
  for (const std::size_t depth : {2U, 10U, 256U, 1000U}) {
    const std::string text = repeated(R"({"children":[)", depth / 2) + repeated("]}", depth / 2);
    Branch branch;
    tain::Tree tree;
    Item stranger;
    for (const tain::View object : {tain::View(branch), tain::View(tree), tain::View(stranger)}) {
      EXPECT_EQ(tain::json::load(object, text, {.max_depth = depth - 1}).error().code(),
                tain::ErrorCode::limit);
      ASSERT_TRUE(tain::json::load(object, text, {.max_depth = depth})) << depth;
    }
    for (const tain::View object : {tain::View(branch), tain::View(tree)}) {
      EXPECT_TRUE(tain::json::save(object, {.pretty = false, .max_depth = depth}).value() == text);
      EXPECT_EQ(tain::json::save(object, {.max_depth = depth - 1}).error().code(), tain::ErrorCode::limit);
    }
  }
}

TEST(JsonLimits, VeryDeepInputIsRefusedInOneShortLine) {
  const std::string open = repeated(R"({"children":[)", 50'000);
  for (const std::string& text : {open, open + repeated("]}", 50'000), repeated("[", 200'000)}) {
    Branch branch;
    const auto report = tain::json::load(branch, text);
    EXPECT_EQ(report.error().code(), tain::ErrorCode::limit);
    EXPECT_THAT(report.error().message(), HasSubstr("limit of 256 levels"));
    EXPECT_LT(report.error().message().size(), 400U);
  }
}

}  // namespace json_test::faults

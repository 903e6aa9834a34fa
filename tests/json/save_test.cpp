#include <random>
#include <unordered_map>

#include "json/fixtures.hpp"

namespace json_test::saving {

TEST(JsonSave, CompactTextIsAPlainObjectOfTheSavedProperties) {
  Hero hero;
  hero.job = Job::ranger;
  hero.items = {{"rope", 2}};
  hero.stock = {{"iron ore", 4}};
  EXPECT_EQ(compact(hero), R"({"name":"Asha","health":100,"job":"ranger","__identifier":null,)"
                           R"("items":[{"name":"rope","count":2}],"stock":{"iron ore":4}})");
}

TEST(JsonSave, PrettyTextHasOneValueOnEachLine) {
  Hero hero;
  hero.items = {{"rope", 2}};
  EXPECT_EQ(tain::json::save(hero).value(), R"({
  "name": "Asha",
  "health": 100,
  "job": "farmer",
  "__identifier": null,
  "items": [
    {
      "name": "rope",
      "count": 2
    }
  ],
  "stock": {}
}
)");
}

TEST(JsonSave, OneChangedValueChangesOneLine) {
  corpus::Everything all = corpus::full();
  std::istringstream before(tain::json::save(all).value());
  all.lists.nested[1][0] = 12345;
  std::istringstream after(tain::json::save(all).value());
  int changed = 0;
  for (std::string a, b; std::getline(before, a) && std::getline(after, b);) changed += a != b ? 1 : 0;
  EXPECT_EQ(changed, 1);
}

TEST(JsonSave, EveryKindComesBackFromPrettyAndCompactText) {
  for (const bool pretty : {false, true}) {
    for (const bool omit_defaults : {false, true}) {
      corpus::Everything loaded;
      const auto text = tain::json::save(corpus::full(), {.omit_defaults = omit_defaults, .pretty = pretty});
      EXPECT_EQ(load(loaded, text.value()), "");
      EXPECT_TRUE(loaded == corpus::full());
    }
  }
}

TEST(JsonSave, DefaultsReplaceEverythingThatWasThere) {
  corpus::Everything loaded = corpus::full();
  EXPECT_EQ(load(loaded, compact(corpus::Everything{})), "");
  EXPECT_TRUE(loaded == corpus::Everything{});
}

TEST(JsonSave, OmitDefaultsWritesOnlyWhatDiffers) {
  Hero hero;
  hero.health = 5;
  EXPECT_EQ(tain::json::save(hero, {.omit_defaults = true, .pretty = false}).value(), R"({"health":5})");
}

TEST(JsonSave, TheGoldenFileLoadsAndIsWrittenAgainByteForByte) {
  const std::string golden = contents(TAIN_TEST_DIR "/json/golden.json");
  corpus::Everything loaded;
  EXPECT_EQ(load(loaded, golden), "");
  EXPECT_TRUE(loaded == corpus::full());
  // The file is from before durations had their units.
  const std::string_view counts = "\"delay\": 1500,\n    \"seconds\": 0.25,";
  std::string expected = golden;
  expected.replace(golden.find(counts), counts.size(), "\"delay\": \"1500ms\",\n    \"seconds\": \"0.25s\",");
  EXPECT_EQ(tain::json::save(corpus::full()).value(), expected);
}

TEST(JsonSave, AnUnorderedMapGivesTheSameBytesWhateverItsHistory) {
  std::unordered_map<int, Item> rising;
  std::unordered_map<int, Item> falling(4096);
  for (int i = 0; i < 50; ++i) {
    rising[i * 37].count = i;
    falling[(49 - i) * 37].count = 49 - i;
  }
  EXPECT_EQ(compact(rising), compact(falling));
  EXPECT_THAT(compact(rising), StartsWith(R"({"0":{"name":"","count":0},"37":{)"));
}

TEST(JsonSave, EscapesWhatJsonRequiresAndNothingElse) {
  const std::string text("\"\\/\b\f\n\r\t\0\x1f\x7f é😀", 18);
  EXPECT_EQ(compact(text), "\"\\\"\\\\/\\b\\f\\n\\r\\t\\u0000\\u001f\x7f é😀\"");
}

TEST(JsonSave, AnyCharacterAtAnyPlaceInAStringOrKeyComesBack) {
  for (std::size_t size = 1; size <= 18; ++size) {
    std::map<std::string, int> keys;
    std::vector<std::string> strings;
    for (std::size_t at = 0; at < size; ++at) {
      for (const char c : std::string_view("\0\x01\n\x1f !\"#[\\]\x7f", 12)) {
        strings.emplace_back(size, 'a')[at] = c;
        keys[strings.back()] = 1;
      }
    }
    std::map<std::string, int> loaded_keys;
    std::vector<std::string> loaded_strings;
    ASSERT_EQ(load(loaded_keys, compact(keys)) + load(loaded_strings, compact(strings)), "");
    ASSERT_EQ(loaded_keys, keys);
    ASSERT_EQ(loaded_strings, strings);
  }
}

TEST(JsonSave, TextThatIsNotUtf8IsAnErrorWithItsPath) {
  for (const char* const bad :
       {"\xe9", "caf\xe9", "a long name \xff", "\xc0\x80", "\xed\xa0\x80", "\xe2\x82"}) {
    Hero hero;
    hero.items = {{"rope", 1}, {bad, 1}};
    EXPECT_THAT(compact(hero), AllOf(StartsWith("error: Hero.items[1].name: "), HasSubstr("not UTF-8")));
    hero.items.clear();
    hero.stock[bad] = 1;
    EXPECT_THAT(compact(hero), AllOf(StartsWith("error: Hero.stock["), HasSubstr("not UTF-8")));
    EXPECT_THAT(compact(tain::Tree(bad)), HasSubstr("not UTF-8"));
  }
}

TEST(JsonSave, ReusesTheBufferAndEmptiesItAfterAnError) {
  std::string out(5000, 'x');
  const char* const storage = out.data();
  ASSERT_TRUE(tain::json::save(Item{"a", 1}, out, {.pretty = false}));
  EXPECT_EQ(out, R"({"name":"a","count":1})");
  EXPECT_EQ(out.data(), storage);
  EXPECT_FALSE(tain::json::save(Item{"\xff", 1}, out));
  EXPECT_EQ(out, "");
}

TEST(JsonFile, SavesAndLoadsAndNamesTheFileInAnError) {
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) /
                                     ("tain-" + std::to_string(std::random_device{}()) + ".json");
  Hero hero;
  EXPECT_EQ(tain::json::load_file(hero, path).error().code(), tain::ErrorCode::io);
  hero.name = "Ravi";
  ASSERT_TRUE(tain::json::save_file(hero, path));
  hero.name = "\xff";
  EXPECT_FALSE(tain::json::save_file(hero, path));
  EXPECT_EQ(outcome(tain::json::load_file(hero, path)), "");
  EXPECT_EQ(hero.name, "Ravi");
  EXPECT_EQ(tain::json::load_file(hero, path, {.max_bytes = 10}).error().code(), tain::ErrorCode::limit);
  std::ofstream(path) << "{\n  \"health\": 1;\n}";
  EXPECT_THAT(
      outcome(tain::json::load_file(hero, path)),
      AllOf(StartsWith("error: " + path.string() + ": Hero.health: "), EndsWith("(line 2, column 13)")));
  std::filesystem::remove(path);
}

}  // namespace json_test::saving

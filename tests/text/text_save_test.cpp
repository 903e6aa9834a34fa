// What the text format writes, and that it reads it back.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace text_save_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

struct Short {
  std::string name;
  int health;
  float speed;
};
TAIN_DESCRIBE(Short, name, health, speed)

std::string golden() {
  std::ifstream file(TAIN_TEST_DIR "/text/corpus.txt", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST(TextSave, WritesALineForEachValueInTableOrder) {
  EXPECT_EQ(text_of(tain::text::save(Short{"Ravi", 75, 4.5F})), "name=Ravi\nhealth=75\nspeed=4.5\n");
  Player player;
  player.at.x = 1;
  EXPECT_EQ(text_of(tain::text::save(player)),
            "name=Asha\nhealth=100\nspeed=4.5\ncoins=0\ncolour=red\nat.x=1\nat.y=0\nat.z=0\nitems=[]\n");
}

TEST(TextSave, TheCorpusIsTheGoldenFileWithUnits) {
  std::string expected = golden();
  // The file is from before durations had their units.
  for (const auto& [count, unit] :
       {std::pair<std::string, std::string>{"adapted.delay=1500", "ms"}, {"adapted.seconds=0.25", "s"}})
    expected.insert(expected.find(count) + count.size(), unit);
  EXPECT_EQ(text_of(tain::text::save(full())), expected);
}

TEST(TextSave, TheGoldenFileLoadsAsTheCorpusAndTheDefaultsLoadOverIt) {
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Circle, Square>()));
  Everything all;
  const auto report = tain::text::load(all, golden(), {.registry = &registry});
  ASSERT_TRUE(succeeds(report));
  EXPECT_EQ(report->to_string(), "");
  EXPECT_TRUE(all == full());
  ASSERT_TRUE(succeeds(tain::text::load(all, text_of(tain::text::save(Everything{})))));
  EXPECT_TRUE(all == Everything{});
}

TEST(TextSave, OmitDefaultsWritesOnlyWhatDiffers) {
  Everything all;
  EXPECT_EQ(text_of(tain::text::save(all, {.omit_defaults = true})), "");
  all.scalars.u8 = 1;
  all.lists.words.clear();
  all.lists.items.resize(1);
  EXPECT_EQ(text_of(tain::text::save(all, {.omit_defaults = true})),
            "scalars.u8=1\nlists.items[0]={}\nlists.words=[]\n");
}

TEST(TextSave, ReplacesTheContentsOfABufferAndEmptiesItOnFailure) {
  std::string out(500, 'x');
  EXPECT_TRUE(succeeds(tain::text::save(Tile{1, 2}, out)));
  EXPECT_EQ(out, "column=1\nrow=2\n");
  Unaddressed unterminated;
  for (char& c : unterminated.label) c = 'x';
  EXPECT_TRUE(fails(tain::text::save(unterminated, out), out_of_range, "label"));
  EXPECT_EQ(out, "");
  EXPECT_TRUE(fails(tain::text::save(5), unsupported));
}

TEST(TextSave, AContainerCanBeTheWholeFile) {
  std::vector<int> numbers{4, 5};
  EXPECT_EQ(text_of(tain::text::save(numbers)), "[0]=4\n[1]=5\n");
  EXPECT_TRUE(succeeds(tain::text::load(numbers, "[0]=6\n")));
  EXPECT_EQ(numbers, std::vector<int>{6});
  EXPECT_TRUE(succeeds(tain::text::load(numbers, text_of(tain::text::save(std::vector<int>())))));
  EXPECT_TRUE(numbers.empty());
}

struct Strings {
  std::string plain;
  std::optional<std::string> maybe;
  std::map<std::string, int> keyed;
  int health = 1;
  bool operator==(const Strings&) const = default;
};
TAIN_DESCRIBE(Strings, plain, maybe, keyed, health)

void expect_to_come_back(const std::string& text) {
  const Strings original{text, text, {{text, 2}}, 3};
  const std::string saved = text_of(tain::text::save(original));
  int lines = 0;
  for (const char c : saved) lines += c == '\n' || c == '\r' ? 1 : 0;
  EXPECT_EQ(lines, 4) << saved;
  Strings loaded;
  const auto report = tain::text::load(loaded, saved);
  ASSERT_TRUE(succeeds(report)) << saved;
  EXPECT_TRUE(report->clean() && loaded == original) << saved;
  // This one takes the quick reader.
  Item item;
  ASSERT_TRUE(succeeds(tain::text::load(item, text_of(tain::text::save(Item{text, 2})))));
  EXPECT_EQ(item, (Item{text, 2}));
}

TEST(TextSave, NoStringCanForgeALine) {
  for (const char* text : {"x\nhealth=999",
                           "x\rhealth=999",
                           "x\"\nhealth=999",
                           "x]=1\nhealth=999",
                           "a=b",
                           "a # b",
                           "#",
                           " a ",
                           "\ta",
                           "\"a\"",
                           "\\",
                           "C:\\new",
                           "null",
                           "NULL",
                           "true",
                           "12",
                           "[]",
                           "{a=1}",
                           "",
                           "\xff\xfe",
                           "\xef\xbb\xbf",
                           "é 日本 🎮",
                           "$type"})
    expect_to_come_back(text);
  expect_to_come_back(std::string("a\0b", 3));
}

TEST(TextSave, RandomStringsComeBack) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  constexpr char letters[] = "\n\r\t \"\\#=[]{}.,01ax\xc3\xa9\x7f\0";
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 6, ' ');
    for (char& c : text) c = letters[random() % (sizeof letters - 1)];
    expect_to_come_back(text);
  }
}

TEST(TextSave, RandomFloatsComeBackBitForBit) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 4'000; ++round) {
    const auto any = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    const Vec3 original{std::isnan(any) ? 0 : any, static_cast<float>(random()) / 1e6F,
                        -static_cast<float>(random()) / 1e11F};
    Vec3 loaded;
    const std::string saved = text_of(tain::text::save(original));
    ASSERT_TRUE(tain::text::load(loaded, saved) && loaded == original) << saved;
  }
}

}  // namespace text_save_test

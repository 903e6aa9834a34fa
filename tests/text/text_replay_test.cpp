// The quick reader either gives up or does exactly what the general one does.

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <tain/detail/object/formats.hpp>
#include <tain/detail/text/parser.hpp>
#include <tain/detail/text/replay.hpp>

#include "support/outcome.hpp"
#include "support/player.hpp"

namespace text_replay_test {

using namespace corpus;
using namespace outcome;
using enum tain::ErrorCode;

/// Only what the quick reader takes, with names that are prefixes of each other.
struct Quick : Heavy {
  TAIN_CLASS(Quick, tain::bases<Heavy>)
  TAIN_MEMBER(a, saved) std::int64_t a = 1;
  TAIN_MEMBER(a1, saved) bool a1 = false;
  TAIN_MEMBER(dotted, saved, named("at.x")) int dotted = 0;
  TAIN_MEMBER(at, saved) Vec3 at;
  TAIN_MEMBER(layers, saved) Layers layers = Layers::none;
  TAIN_MEMBER(player, saved) Player player;
  TAIN_MEMBER(nested, saved) std::vector<std::vector<int>> nested{{9}};
  TAIN_MEMBER(range, saved) std::array<float, 2> range{8, 9};
  bool operator==(const Quick&) const = default;
};

constexpr std::string_view sample = R"(mass=2.5
a=-5000000000
a1=true
at.y=1.25
at.z=-0.001
layers=ground|air
player.name="Ra vi\n"
player.health=75
player.coins=0
player.colour=green
player.items[0].name=rope
player.items[0].count=2
player.items[1].name=
player.items[1].count=10
nested[0]=[]
nested[1][0]=1
nested[1][1]=20
range[0]=1
range[1]=1e+10
)";

std::string mutated(std::mt19937& random) {
  constexpr std::string_view pieces[] = {
      "\n", "\r", "\r\n", " ",  "\t", "#",    " #",       "\n# é\n", "\n#\xff\n", "=",  ".",
      "[",  "]",  "[0]",  "[]", "{}", "\"",   "\\",       "0",       "1",         "99", "-",
      "+",  "e",  "a",    "A",  "é",  "null", "at.x=3\n", "nan",     "|",         ",",  {"\0", 1}};
  std::string text(sample);
  const auto line_start = [&] { return text.rfind('\n', random() % text.size()) + 1; };
  for (auto edits = 1 + random() % 3; edits-- > 0;) {
    const std::size_t at = random() % text.size();
    const std::size_t line = line_start();
    const std::size_t length = text.find('\n', line) - line + 1;
    const std::string_view piece = pieces[random() % std::size(pieces)];
    switch (random() % 7) {
      case 0:
        text.erase(at, 1);
        break;
      case 1:
        text.erase(line, length);
        break;
      case 2:
        text.insert(line_start(), text.substr(line, length));
        break;
      case 3:
        text.insert(line, piece);
        break;
      case 4:
        text.insert(text.find('=', at) + 1, piece);
        break;
      case 5:
        text.insert(line - (line != 0 ? 1 : 0), piece);
        break;
      default:
        text.insert(at, piece);
    }
    if (text.empty()) text = sample;
  }
  return text;
}

/// The report, or nothing if the quick reader gave up.
std::optional<std::string> load_quickly(tain::View object, std::string_view text, std::size_t max_depth) {
  namespace detail = tain::detail;
  detail::Load load = detail::start_load(text, text.size(), {});
  const detail::Place root{object.type(), detail::address_in(object), true};
  if (!detail::LineReplay(load, text, max_depth).read_all(root, detail::Trail(object.type().name())))
    return {};
  return load.finish(true, object)->to_string();
}

TEST(TextReplay, AgreesWithTheGeneralReaderOnMutatedText) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  int taken = 0;
  for (int round = 0; round < 4'000; ++round) {
    const std::string text = mutated(random);
    // Without a terminator, so that a sanitizer sees a read past the end.
    const std::vector<char> exact(text.begin(), text.end());
    const std::size_t max_depth = round % 10 == 0 ? random() % 5 : 256;
    Quick quick;
    Quick general;
    const auto quick_report = load_quickly(quick, {exact.data(), exact.size()}, max_depth);
    const auto report =
        tain::detail::load_typed_text(general, {exact.data(), exact.size()}, {.max_depth = max_depth});
    ASSERT_TRUE(report || general == Quick{}) << text;
    if (!quick_report) {
      ASSERT_TRUE(quick == Quick{}) << text;
      continue;
    }
    ++taken;
    ASSERT_TRUE(succeeds(report)) << text;
    ASSERT_EQ(*quick_report, report->to_string()) << text;
    ASSERT_EQ(text_of(tain::text::save(quick)), text_of(tain::text::save(general))) << text;
  }
  EXPECT_GT(taken, 400);
}

TEST(TextReplay, RoundsDecimalsAsTheCLibraryDoes) {
  // The first three lie halfway between two floats, or just beside it.
  std::vector<std::string> numbers{"16777217", "16777219", "16777217.000001", "0", "-0", "5."};
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 4'000; ++round) {
    std::string digits = std::to_string(random()) + std::to_string(random()) + "0000000000";
    digits.resize(1 + random() % 16);
    numbers.push_back(digits.insert(1 + random() % digits.size(), "."));
  }
  for (const std::string& number : numbers) {
    Vec3 vector;
    ASSERT_TRUE(load_quickly(vector, "x=" + number + "\n", 1)) << number;
    ASSERT_EQ(vector.x, std::strtof(number.c_str(), nullptr)) << number;
  }
}

}  // namespace text_replay_test

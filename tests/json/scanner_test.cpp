// The code that looks at many bytes of JSON at once, both with vector instructions and without.

#include <random>
#include <tain/detail/json/list_sizes.hpp>
#include <tain/detail/json/number.hpp>
#include <tain/detail/json/routes.hpp>

#include "json/fixtures.hpp"

namespace json_test::scanner {

namespace detail = tain::detail;

template <class Block>
class JsonScanner : public testing::Test {
 protected:
  /// The text gets a block of its own size, so that a sanitizer sees a look past its end.
  detail::BasicJsonScanner<Block> scan(std::string_view text) {
    copy_ = std::vector<char>(text.begin(), text.end());
    return detail::BasicJsonScanner<Block>({copy_.data(), copy_.size()});
  }

  std::optional<std::vector<std::uint32_t>> sizes_in(std::string_view text, std::size_t max_depth = 256) {
    const auto scanner = scan(text);
    std::vector<std::uint32_t> sizes;
    if (!detail::JsonListMeasure<Block>(scanner, sizes).run(max_depth)) return std::nullopt;
    return sizes;
  }

  std::string string_in(std::string_view text) {
    const auto scanner = scan(text);
    std::string_view found;
    std::string spare;
    const char* const end = scanner.take_string(scanner.begin(), found, spare);
    return end != nullptr ? std::string(found) + "|" + std::string(scanner.rest(end)) : "malformed";
  }

 private:
  std::vector<char> copy_;
};

using Blocks = testing::Types<detail::PortableBlock, detail::ByteBlock>;
TYPED_TEST_SUITE(JsonScanner, Blocks, );

TYPED_TEST(JsonScanner, ABlockComparesEachByteByItself) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (unsigned round = 0; round < 2048; ++round) {
    const auto wanted = static_cast<char>(round);
    char bytes[16];
    std::uint32_t same = 0;
    std::uint32_t unprintable = 0;
    for (unsigned i = 0; i < 16; ++i) {
      bytes[i] = static_cast<char>(random() % 2 == 0 ? random() : round + random() % 3 - 1);
      const auto byte = static_cast<unsigned char>(bytes[i]);
      same |= (bytes[i] == wanted ? 1U : 0U) << i;
      unprintable |= (byte < 0x20 || byte >= 0x80 ? 1U : 0U) << i;
    }
    const auto block = TypeParam::load(bytes);
    ASSERT_EQ(block.equals(TypeParam::all(wanted)).bits(), same);
    ASSERT_EQ(block.unprintable().bits(), unprintable);
  }
}

TYPED_TEST(JsonScanner, ListsAreMeasuredWhereverABlockEnds) {
  const std::string text = R"([1,"a,]\"[",{"b":[ ],"c":["\\",[2]],"d\\\"":0},"\\\\,"])";
  for (std::size_t blanks = 0; blanks < 130; ++blanks) {
    const std::string moved = std::string(blanks, ' ') + text;
    ASSERT_EQ(this->sizes_in(moved), (std::vector<std::uint32_t>{4, 0, 2, 1})) << blanks;
    ASSERT_FALSE(this->sizes_in(moved.substr(0, blanks + 1 + blanks % (text.size() - 1)))) << blanks;
  }
  EXPECT_FALSE(this->sizes_in("[]]"));
  EXPECT_FALSE(this->sizes_in(R"("a\")"));
}

TYPED_TEST(JsonScanner, DepthIsLimited) {
  std::string text = "0";
  for (int depth = 0; depth < 100; ++depth) text.insert(0, "[1,").append(",2]");
  EXPECT_EQ(this->sizes_in(text, 100), std::vector<std::uint32_t>(100, 3));
  EXPECT_FALSE(this->sizes_in(text, 99));
}

TYPED_TEST(JsonScanner, StringsAreReadAtEveryLength) {
  for (std::size_t size = 0; size < 90; ++size) {
    const std::string plain(size, 'x');
    const auto read = [&](std::string_view rest) { return this->string_in('"' + plain + std::string(rest)); };
    ASSERT_EQ(read(R"(":1)"), plain + "|:1");
    ASSERT_EQ(read(R"(é\n\u0041\u00e9\u20ac\ud83d\ude00\/€z")"), plain + "é\nAé€😀/€z|");
    for (const char* const bad : {"", "\\", "\\\"", "\t\"", "\xc3\"", "\xc3", R"(\x")", R"(\u12")",
                                  R"(\ud83d")", R"(\ude00")", R"(\ud83d\u0041")", R"(\u+041")"})
      ASSERT_EQ(read(bad), "malformed") << bad;
  }
}

TYPED_TEST(JsonScanner, BlanksAndWordsEndAtTheEndOfTheText) {
  for (std::size_t size = 0; size < 90; ++size) {
    std::string blanks;
    while (blanks.size() < size) blanks += " \n\t\r"[blanks.size() % 4];
    const std::string digits(size, '7');
    for (const std::string rest : {"", "]", "}", ",1", "\f"}) {
      const auto spaced = this->scan(blanks + rest);
      ASSERT_EQ(spaced.rest(spaced.after_blanks(spaced.begin())), rest);
      const auto number = this->scan(digits + rest);
      ASSERT_EQ(number.word(number.begin()), digits);
    }
  }
}

TEST(JsonWholeNumbers, TheShortWayAgreesWithTheLongOne) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  int taken = 0;
  for (int round = 0; round < 20'000; ++round) {
    char text[48]{};
    for (std::size_t i = 0, size = random() % 11; i < size; ++i)
      text[i] = "00123456789959-,.e"[random() % 18];
    if (round % 3 == 0) text[0] = '-';
    const auto scalar = round % 2 == 0 ? detail::Scalar::i32 : detail::Scalar::u32;
    if (scalar == detail::Scalar::u32 && std::string_view(text).starts_with("-0")) continue;
    std::uint32_t quick = 0;
    std::uint32_t slow = 0;
    const std::size_t size = detail::store_short_whole(text, scalar, &quick);
    ASSERT_EQ(size, detail::store_plain_whole(text, scalar, &slow)) << text;
    ASSERT_EQ(quick, slow) << text;
    taken += size != 0 ? 1 : 0;
  }
  EXPECT_GT(taken, 4'000);
}

TEST(JsonUnknownKeys, EachHasItsOwnNoteHoweverManyThereAre) {
  std::string text = R"({"items": [)";
  for (int i = 0; i < 150; ++i)
    text +=
        R"({"cont": 1, "count": 2, "a b": [{}], "key)" + std::to_string(i % 80) + R"(": null, "NAME": ""},)";
  text.back() = ']';
  text += R"(, "cont": 1})";
  const auto notes = [&](detail::JsonRoute route) {
    Hero hero;
    return outcome(detail::load_json(hero, {text}, {}, route));
  };
  const std::string direct = notes(detail::JsonRoute::direct);
  EXPECT_EQ(direct, notes(detail::JsonRoute::tree));
  EXPECT_THAT(direct,
              AllOf(HasSubstr(R"(dropped items[149]."a b": )"), HasSubstr("dropped items[149].key69: ")));
}

}  // namespace json_test::scanner

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

#include "json/fixtures.hpp"

namespace json_test::numbers {

template <class T>
T loaded(std::string_view text) {
  T value{};
  EXPECT_EQ(load(value, text), "") << text;
  return value;
}

template <class T>
void expect_exact_range() {
  constexpr T least = std::numeric_limits<T>::min();
  constexpr T most = std::numeric_limits<T>::max();
  for (const T value : {least, T{0}, T{1}, T(most - 1), most}) {
    EXPECT_EQ(compact(value), std::to_string(value));
    EXPECT_EQ(loaded<T>(std::to_string(value)), value);
  }
  if constexpr (sizeof(T) < 8) {
    T value = 7;
    EXPECT_THAT(load(value, std::to_string(std::int64_t{most} + 1)), HasSubstr("out of the range"));
    EXPECT_THAT(load(value, std::to_string(std::int64_t{least} - 1)), HasSubstr("out of the range"));
    EXPECT_EQ(value, 7);
  }
}

TEST(JsonNumbers, IntegersAreExactToTheEndsOfTheirRangeAndRefusedBeyond) {
  expect_exact_range<std::int8_t>();
  expect_exact_range<std::uint8_t>();
  expect_exact_range<std::int16_t>();
  expect_exact_range<std::uint16_t>();
  expect_exact_range<std::int32_t>();
  expect_exact_range<std::uint32_t>();
  expect_exact_range<std::int64_t>();
  expect_exact_range<std::uint64_t>();
  std::uint64_t natural = 0;
  std::int64_t whole = 0;
  EXPECT_THAT(load(natural, "18446744073709551616"), HasSubstr("out of the range"));
  EXPECT_THAT(load(natural, "-1"), HasSubstr("out of the range"));
  EXPECT_THAT(load(whole, "9223372036854775808"), HasSubstr("out of the range"));
}

TEST(JsonNumbers, IntegersOfEveryLengthComeBack) {
  for (std::int64_t power = 1; power < INT64_MAX / 10; power *= 10) {
    for (const std::int64_t value : {power - 1, power, power + 1, -power, power * 7 / 3}) {
      EXPECT_EQ(compact(value), std::to_string(value));
      EXPECT_EQ(loaded<std::int64_t>(std::to_string(value)), value);
      const auto narrow = static_cast<std::int32_t>(value);
      EXPECT_EQ(compact(narrow), std::to_string(narrow));
    }
  }
}

TEST(JsonNumbers, AnIntegerMayHaveAFractionOrExponentThatLeavesItWhole) {
  EXPECT_EQ(loaded<int>("3.0"), 3);
  EXPECT_EQ(loaded<int>("1e2"), 100);
  EXPECT_EQ(loaded<int>("-1.5E+1"), -15);
  EXPECT_EQ(loaded<int>("-0"), 0);
  EXPECT_EQ(loaded<std::int64_t>("9007199254740993.0"), 9007199254740993);
  Hero hero;
  EXPECT_THAT(load(hero, R"({"items": [{"count": 3.5}]})"),
              StartsWith(R"(error: Hero.items[0].count: "3.5" is not an integer)"));
}

TEST(JsonNumbers, RealsAreWrittenInTheirShortestExactForm) {
  EXPECT_EQ(compact(0.1F + 0.2F), "0.3");
  EXPECT_EQ(compact(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(compact(1e-40F), "1e-40");
  EXPECT_EQ(compact(4.0F), "4");
  EXPECT_EQ(compact(0.0F), "0");
}

TEST(JsonNumbers, NanAndTheInfinitiesAreStrings) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(compact(std::numeric_limits<double>::quiet_NaN()), R"("NaN")");
  EXPECT_EQ(compact(-std::numeric_limits<float>::quiet_NaN()), R"("NaN")");
  EXPECT_EQ(compact(infinity), R"("Infinity")");
  EXPECT_EQ(compact(-double{infinity}), R"("-Infinity")");
  EXPECT_TRUE(std::isnan(loaded<float>(R"("NaN")")));
  EXPECT_EQ(loaded<double>(R"("Infinity")"), infinity);
  EXPECT_EQ(loaded<float>(R"("-Infinity")"), -infinity);
  EXPECT_EQ(loaded<float>(R"("inf")"), infinity);
}

TEST(JsonNumbers, NegativeZeroKeepsItsSign) {
  EXPECT_EQ(compact(-0.0), "-0.0");
  EXPECT_EQ(compact(-0.0F), "-0.0");
  for (const char* const text : {"-0.0", "-0", "-0e0"}) {
    EXPECT_EQ(std::bit_cast<std::uint32_t>(loaded<float>(text)), 0x80000000U);
    EXPECT_EQ(std::bit_cast<std::uint64_t>(loaded<double>(text)), 0x8000000000000000U);
  }
}

TEST(JsonNumbers, AFloatIsNotRoundedTwice) {
  // The nearest double to each lies exactly halfway between two floats.
  float value = 0;
  EXPECT_THAT(load(value, "1.00000005960464477539062500001"), HasSubstr("was rounded to 1.0000001"));
  EXPECT_EQ(value, 0x1.000002p0F);
  EXPECT_EQ(loaded<float>("7.038531e-26"), 7.038531e-26F);
  int halfway = 0;
  for (float low = 8; halfway < 50; low = std::nextafter(low, 16.0F)) {
    const double middle = double{low} + 0x1p-21;
    char text[32]{};
    std::to_chars(text, text + sizeof text, middle, std::chars_format::fixed, 15);
    halfway += std::strtod(text, nullptr) == middle ? 1 : 0;
    ASSERT_THAT(load(value, text), HasSubstr("was rounded")) << text;
    ASSERT_EQ(value, std::strtof(text, nullptr)) << text;
  }
}

TEST(JsonNumbers, AFloatThatAnotherToolPrintedWithMoreDigitsGetsNoNote) {
  for (const char* text : {"0.100000001", "0.10000000149011612", "0.1000000000", "1.000000015E-1"})
    EXPECT_EQ(loaded<float>(text), 0.1F) << text;
}

template <class Real>
void expect_like_the_standard_library(const std::vector<Real>& values) {
  std::string expected;
  for (const Real value : values) {
    char text[32];
    expected.append(expected.empty() ? "[" : ",").append(text, std::to_chars(text, text + 32, value).ptr);
  }
  EXPECT_TRUE(compact(values) == expected + "]");
  EXPECT_TRUE(loaded<std::vector<Real>>(expected + "]") == values);
}

TEST(JsonNumbers, RandomRealsAreWrittenAsToCharsWouldAndComeBackExactly) {
  std::mt19937_64 random(4);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::vector<float> floats;
  std::vector<double> doubles;
  while (floats.size() < 30'000) {
    const double usual =
        std::ldexp(static_cast<double>(random() >> 11U), static_cast<int>(random() % 48) - 72);
    const double typed = static_cast<double>(random() % 100'000) / std::pow(10, random() % 9);
    for (const double value :
         {usual, -typed - 1, typed, std::ldexp(1, static_cast<int>(random() % 60) - 30)}) {
      floats.push_back(static_cast<float>(value));
      doubles.push_back(value);
    }
    if (const auto any = std::bit_cast<float>(static_cast<std::uint32_t>(random())); std::isfinite(any))
      floats.push_back(any);
    if (const auto any = std::bit_cast<double>(random()); std::isfinite(any)) doubles.push_back(any);
  }
  expect_like_the_standard_library(floats);
  expect_like_the_standard_library(doubles);
}

TEST(JsonNumbers, OneTooLargeForAnyTypeIsValidWhereNoTypeTakesIt) {
  const std::string huge = "[1e999," + repeated("9", 400) + ",-1e-999]";
  Hero hero;
  EXPECT_THAT(load(hero, R"({"other":)" + huge + "}"), StartsWith("dropped other"));
  EXPECT_EQ(compact(loaded<tain::Tree>(huge)), huge);
  double real = 0;
  EXPECT_THAT(load(real, "1e999"), HasSubstr("out of the range"));
}

TEST(JsonNumbers, OnlyJsonsOwnSpellingsAreNumbers) {
  for (const std::string token : {"01", "-01", "+1", "1.", ".5", "-", "-.5", "1e", "1e+", "0x10", "1.2.3",
                                  "12abc", "1\"a\"", "1_000", "--1", "1.e1", "1 2"}) {
    corpus::Scalars scalars;
    for (const char* const key : {"i32", "f32", "f64", "text", "other"}) {
      const auto report = tain::json::load(scalars, "{\"" + std::string(key) + "\":" + token + "}");
      ASSERT_FALSE(report) << key << token;
      EXPECT_EQ(report.error().code(), tain::ErrorCode::bad_syntax) << token;
    }
  }
}

}  // namespace json_test::numbers

// Enumerators by name and by value.

#include <cstdint>

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace enum_test {

using tables::Names;

enum class Wide : std::uint64_t { top = UINT64_MAX, half = std::uint64_t{1} << 63U, none = 0 };
TAIN_ENUM(Wide, top, half, none)

enum class Signed : std::int64_t { most = INT64_MAX, least = INT64_MIN, minus = -1, one = 1 };
TAIN_ENUM(Signed, most, least, minus, one)

enum class Tiny : std::int8_t { low = -128, high = 127 };
TAIN_ENUM(Tiny, low, high)

TEST(Enums, HugeAndNegativeValuesKeepTheirNames) {
  EXPECT_EQ(tain::enum_name(Wide::top), "top");
  EXPECT_EQ(tain::enum_name(Wide::none), "none");
  EXPECT_EQ(tain::enum_from_name<Wide>("half"), Wide::half);
  EXPECT_EQ(tain::enum_name(Signed::least), "least");
  EXPECT_EQ(tain::enum_name(Signed::one), "one");
  EXPECT_EQ(tain::enum_from_name<Signed>("minus"), Signed::minus);
  EXPECT_EQ(tain::enum_name(Tiny::low), "low");
  EXPECT_EQ(tain::type_of<Tiny>().enumerators()[0].value(), -128);
  EXPECT_EQ(tain::type_of<Tiny>().size(), 1U);
}

enum Speed { fast = 2, slow = 0, walk = 0, quick = 2, crawl = 0, mid = 1 };
TAIN_ENUM(Speed, fast, slow, walk, quick, crawl, (mid, named("medium"), renamed_from("half")))

TEST(Enums, EveryAliasParsesAndTheFirstPrints) {
  EXPECT_EQ(tables::names_in(tain::type_of<Speed>().enumerators()),
            (Names{"fast", "slow", "walk", "quick", "crawl", "medium"}));
  EXPECT_EQ(tain::enum_name(crawl), "slow");
  EXPECT_EQ(tain::enum_name(quick), "fast");
  EXPECT_EQ(tain::enum_name(mid), "medium");
  EXPECT_EQ(tain::enum_from_name<Speed>("crawl"), slow);
}

TEST(Enums, OnlyThePresentNameMatches) {
  for (const char* name : {"mid", "half", "Fast", "fas", ""}) EXPECT_FALSE(tain::enum_from_name<Speed>(name));
}

enum class Layers : std::uint8_t { ground = 1, water = 2, air = 4 };
TAIN_ENUM((Layers, bitmask, partial), ground, water)

TEST(Enums, AValueWithNoListedEnumeratorHasNoName) {
  EXPECT_TRUE(tain::type_of<Layers>().has(tain::bitmask));
  EXPECT_EQ(tain::enum_name(Layers{3}), "");
  EXPECT_EQ(tain::enum_name(Layers::air), "");
}

enum class Handle : std::uint32_t {};
TAIN_ENUM(Handle)

TEST(Enums, MayHaveNoEnumerators) {
  EXPECT_EQ(tain::type_of<Handle>().kind(), tain::Kind::enumeration);
  EXPECT_EQ(tain::enum_name(Handle{0}), "");
  EXPECT_FALSE(tain::enum_from_name<Handle>(""));
  EXPECT_TRUE(tain::type_of<int>().enumerators().empty());
}

enum class Switch : bool { off, on };
TAIN_ENUM(Switch, off, on)

TEST(Enums, MayBeStoredAsABool) { EXPECT_EQ(tain::enum_name(Switch::on), "on"); }

static_assert(tain::enum_name(Signed::minus) == "minus");
static_assert(tain::enum_from_name<Speed>("quick") == fast);

}  // namespace enum_test

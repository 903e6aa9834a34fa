// Which members become properties, with which annotations, and where they are.

#include <gtest/gtest.h>

#include "describe/specimens.hpp"
#include "support/tables.hpp"

namespace members_test {

using namespace specimens;
using namespace tables;

TEST(Members, MarkedOnesArePropertiesInDeclarationOrder) {
  EXPECT_EQ(property_names<Player>(),
            (Names{"pin", "level_", "name", "health", "speed", "position", "mass"}));
}

TEST(Members, PrivateAndProtectedOnesAreReached) {
  const Player player;
  EXPECT_EQ(property<Player>("pin").get_if<int>(player), player.pin());
  EXPECT_EQ(property<Player>("level_").get_if<short>(player), player.level());
  EXPECT_EQ(property<Player>("speed").get_if<float>(player), &player.speed);
}

TEST(Members, CarryOnlyTheFlagsThatTheyAreGiven) {
  EXPECT_EQ(flags_of(property<Player>("name")), "editable saved");
  EXPECT_EQ(flags_of(property<Player>("position")), "saved");
  EXPECT_EQ(flags_of(property<Player>("speed")), "replicated");
}

TEST(Members, TheClassHandsDownItsFlagsUnlessTheyAreCancelled) {
  EXPECT_EQ(flags_of(property<Wallet>("coins")), "editable saved");
  EXPECT_EQ(flags_of(property<Wallet>("total")), "editable transient");
  EXPECT_EQ(flags_of(property<Wallet>("serial")), "saved read_only");
}

TEST(Members, ATransientOneMayBeOfAnyType) {
  EXPECT_EQ(property<Wallet>("cache").type().kind(), tain::Kind::opaque);
  EXPECT_EQ(flags_of(property<Wallet>("cache")), "transient");
}

TEST(Members, KeepTheirTextsAndBounds) {
  const tain::Property& health = property<Player>("health");
  EXPECT_EQ(health.group(), "Vitals");
  EXPECT_EQ(health.tooltip(), "");
  ASSERT_NE(health.annotation<bounded>(), nullptr);
  EXPECT_EQ(health.annotation<bounded>()->minimum(), 0);
  EXPECT_EQ(health.annotation<bounded>()->maximum(), 100);
  EXPECT_EQ(property<Player>("speed").tooltip(), "Metres a second");
  EXPECT_EQ(property<Player>("speed").annotation<bounded>(), nullptr);
  EXPECT_EQ(tain::type_of<Player>().tooltip(), "The hero");
  EXPECT_EQ(tain::type_of<Player>().version(), 3U);
}

TEST(Members, AreFoundByNeitherTheirCppNameNorAFormerOne) {
  EXPECT_EQ(tain::type_of<Player>().find_property("pin_"), nullptr);
  EXPECT_EQ(tain::type_of<Player>().find_property("hp"), nullptr);
}

TEST(UserAnnotations, AreFoundByTypeAndTheFirstWins) {
  const Unit* const unit = property<Player>("speed").annotation<Unit>();
  ASSERT_NE(unit, nullptr);
  EXPECT_EQ(unit->symbol, 'm');
  EXPECT_EQ(property<Player>("speed").annotation<Secret>(), nullptr);
  EXPECT_NE(property<Player>("pin").annotation<Secret>(), nullptr);
  EXPECT_EQ(tain::type_of<Player>().annotation<Unit>()->symbol, 'p');
}

TEST(Members, BitFieldsHaveAValueButNoAddress) {
  Bits bits;
  EXPECT_EQ(property<Bits>("low").get_if<unsigned>(bits), nullptr);
  EXPECT_EQ(property<Bits>("whole").get_if<int>(bits), &bits.whole);
  EXPECT_EQ(tain::get<int>(bits, "delta").value_or(0), -2);
  EXPECT_TRUE(tain::set(bits, "delta", -8));
  EXPECT_FALSE(tain::set(bits, "delta", 8));
  EXPECT_EQ(+bits.delta, -8);
  EXPECT_EQ(+bits.low, 5);
  EXPECT_TRUE(bits.on);
}

TEST(Members, PackedOnesHaveAValueButNoAddress) {
  const Packet packet{'k', 70000, {1, 2, 3}};
  EXPECT_EQ(property<Packet>("kind").get_if<char>(packet), &packet.kind);
  EXPECT_EQ(property<Packet>("length").get_if<std::uint32_t>(packet), nullptr);
  EXPECT_EQ(tain::get<std::uint32_t>(packet, "length").value_or(0), 70000U);
  EXPECT_EQ(tain::get<float>(packet, "at.z").value_or(0), 3);
}

TEST(Lists, BareMembersAreEditableAndSaved) {
  EXPECT_EQ(property_names<Lamp>(), (Names{"brightness", "colour", "lit"}));
  EXPECT_EQ(flags_of(property<Lamp>("lit")), "editable saved");
  EXPECT_EQ(flags_of(property<Lamp>("brightness")), "editable saved");
  EXPECT_EQ(flags_of(property<Lamp>("colour")), "saved");
}

TEST(Lists, OneNameStandsForAnAnonymousUnion) {
  const Colour colour{};
  EXPECT_EQ(property_names<Colour>(), (Names{"space", "r", "g"}));
  EXPECT_EQ(property<Colour>("g").get_if<float>(colour), &colour.g);
}

struct Foreign {
  int id;
};

}  // namespace members_test

TAIN_DESCRIBE(members_test::Foreign, id)

namespace members_test {

TEST(Lists, MayStandInTheGlobalNamespace) { EXPECT_EQ(property_names<Foreign>(), Names{"id"}); }

#define TAIN_TEST_USE_COUNTER(name)                          \
  TAIN_DETAIL_QUIET static constexpr int name = __COUNTER__; \
  TAIN_DETAIL_LOUD

struct Gappy {
  TAIN_CLASS(Gappy)
  TAIN_TEST_10(TAIN_TEST_USE_COUNTER, early)
  TAIN_MEMBER(first, saved) int first = 0;
  TAIN_TEST_100(TAIN_TEST_USE_COUNTER, late)

  struct Nested {
    TAIN_CLASS(Nested)
    TAIN_MEMBER(inner, saved) int inner = 0;
    TAIN_MEMBER(other, saved) int other = 0;
  };
  TAIN_MEMBER(nested, saved) Nested nested;
  TAIN_MEMBER(last, saved) int last = 0;
};

TEST(Markers, SurviveOtherUsesOfTheCounterAndNestedClasses) {
  EXPECT_EQ(property_names<Gappy>(), (Names{"first", "nested", "last"}));
  EXPECT_EQ(property_names<Gappy::Nested>(), (Names{"inner", "other"}));
}

template <class T>
concept ShowsCoins = requires(T object) { object.coins; };

class Closed {
  TAIN_CLASS(Closed)
  TAIN_MEMBER(coins, saved) int coins = 0;  // NOLINT(readability-identifier-naming): as in Wallet
};

TEST(Markers, LeaveAccessAndLayoutAsTheyWere) {
  EXPECT_TRUE(ShowsCoins<Wallet>);
  EXPECT_FALSE(ShowsCoins<Closed>);
  EXPECT_EQ(property_names<Closed>(), Names{"coins"});
  EXPECT_EQ(sizeof(Closed), sizeof(int));
  EXPECT_TRUE(std::is_aggregate_v<Wallet>);
}

}  // namespace members_test

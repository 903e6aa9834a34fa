// A class in a header has one table, whichever file asks.

#include <gtest/gtest.h>

#include "describe/specimens.hpp"
#include "support/tables.hpp"

namespace two_units_test {

const tain::Type& player_elsewhere();
const tain::Type& lamp_elsewhere();
const tain::Type& twin_elsewhere();

TEST(TwoUnits, ShareOneTable) {
  EXPECT_EQ(&player_elsewhere(), &tain::type_of<specimens::Player>());
  EXPECT_EQ(&lamp_elsewhere(), &tain::type_of<specimens::Lamp>());
}

TEST(TwoUnits, AHandleFromOneWorksInTheOther) {
  const specimens::Player player;
  EXPECT_EQ(player_elsewhere().find_property("health")->get_if<int>(player), &player.health);
}

namespace {
struct Twin {
  TAIN_CLASS(Twin)
  TAIN_MEMBER(count, tain::saved) int count;
};
}  // namespace

TEST(TwoUnits, AnonymousTypesOfOneNameAreNotMistakenForEachOther) {
  const Twin twin{};
  EXPECT_EQ(twin_elsewhere().name(), tain::type_of<Twin>().name());
  EXPECT_EQ(twin_elsewhere().find_property("count")->get_if<int>(twin), nullptr);
  EXPECT_EQ(tables::property<Twin>("count").get_if<int>(twin), &twin.count);
}

}  // namespace two_units_test

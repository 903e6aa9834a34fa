// The lock and migrations with raw annotations, a plain struct and a scanned namespace.
#include <string>

#include <tain/schema.hpp>

#include "schema/formats.hpp"

namespace shop {

using namespace tain::annotations;

struct Spot {
  float x, y;
};

enum class Coin { copper, gold [[=renamed_from("crown")]] };

struct [[=versioned(1), =retired("gold")]] Purse {
  [[=saved]] int copper = 0;
  [[=saved]] Spot spot{};
  [[=saved]] Coin shown = Coin::copper;
  int jingles = 0;

  [[=migrates_from(0)]] static tain::Result<void> count_copper(tain::Tree& tree) {
    const tain::Tree* gold = tree.find("gold");
    if (gold == nullptr) return {};
    const tain::Result<int> coins = gold->as<int>();
    if (!coins) return std::unexpected(coins.error());
    tree.set("copper", *coins * 100);
    tree.erase("gold");
    return {};
  }
};

}  // namespace shop

namespace lock_reflection_test {

TEST(LockReflection, AScannedNamespaceIsLockedWithThePlainTypesThatItSaves) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add_namespace<^^shop>());
  EXPECT_THAT(tain::schema::write(registry), testing::EndsWith(R"(format 1

enum shop::Coin
value shop::Coin.copper
value shop::Coin.gold
was shop::Coin.gold crown

class shop::Purse
version shop::Purse 1
migration shop::Purse 0
field shop::Purse.copper i32
field shop::Purse.shown shop::Coin
field shop::Purse.spot shop::Spot
retired shop::Purse gold

class shop::Spot
field shop::Spot.x f32
field shop::Spot.y f32
)"));
}

TEST(LockReflection, AMigrationStillSeesAFieldThatIsRetired) {
  shop::Purse purse;
  EXPECT_EQ(formats::notes(tain::text::load(purse, "gold=3\n")), formats::Lines{"converted "});
  EXPECT_EQ(purse.copper, 300);
}

}  // namespace lock_reflection_test

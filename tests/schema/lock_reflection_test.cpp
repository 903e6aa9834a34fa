// The lock and migrations with raw annotations, a plain struct and a scanned namespace.
#include <string>

#include <tain/schema.hpp>

#include "schema/formats.hpp"

namespace mint {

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

}  // namespace mint

namespace lock_reflection_test {

TEST(LockReflection, AScannedNamespaceIsLockedWithThePlainTypesThatItSaves) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add_namespace<^^mint>());
  EXPECT_THAT(tain::schema::write(registry), testing::EndsWith(R"(format 2

enum mint::Coin
value mint::Coin.copper
value mint::Coin.gold
was mint::Coin.gold crown

class mint::Purse
version mint::Purse 1
migration mint::Purse 0 count_copper
field mint::Purse.copper i32
field mint::Purse.shown mint::Coin
field mint::Purse.spot mint::Spot
retired mint::Purse gold

class mint::Spot
field mint::Spot.x f32
field mint::Spot.y f32
)"));
}

TEST(LockReflection, AMigrationStillSeesAFieldThatIsRetired) {
  mint::Purse purse;
  EXPECT_EQ(formats::notes(tain::text::load(purse, "gold=3\n")), formats::Lines{"converted "});
  EXPECT_EQ(purse.copper, 300);
}

}  // namespace lock_reflection_test

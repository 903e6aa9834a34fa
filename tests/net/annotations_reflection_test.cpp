// Replication from raw annotations: the class of docs/networking.md.

#include <gtest/gtest.h>

#include "net/link.hpp"

namespace netgame::annotations_test {

struct Vec3 {
  float x, y, z;
};

struct Item {
  std::string name;
};

struct Ship : tain::Object {
  [[=replicated, =quantized(-500, 500, 0.01)]] Vec3 position{};
  [[=replicated, =bounded(0, 100)]] int hull = 100;
  [[=replicated, =owner_only]] std::vector<Item> cargo;

  [[=on_replicated("hull")]] void hull_changed(int old) { log.push_back("was " + std::to_string(old)); }
  [[=server_rpc]] void fire([[=bounded(0, 3)]] int gun, tain::Ref<Ship> target) { target->hull -= gun; }
  [[=multicast_rpc, =unreliable]] void flash() { log.emplace_back("flash"); }

  Lines log;
};

/// The same class in a build whose parameter has no bounds, as with the macro backend.
struct [[=named("netgame::annotations_test::Ship")]] LaxShip : tain::Object {
  [[=replicated, =quantized(-500, 500, 0.01)]] Vec3 position{};
  [[=replicated, =bounded(0, 100)]] int hull = 100;
  [[=replicated, =owner_only]] std::vector<Item> cargo;

  [[=server_rpc]] void fire(int /*gun*/, tain::Ref<Ship> /*target*/) {}
  [[=multicast_rpc, =unreliable]] void flash() {}
};

TEST(NetAnnotations, TheManualsShipIsReplicatedAndCalled) {
  Match match(0, {}, registry_of<Ship>());
  Player& player = match.join();
  const Player& other = match.join();
  const Ref<Ship> ship = match.heap.create<Ship>();
  ship->position.y = 1.234F;
  ship->cargo = {{"ore"}};
  ASSERT_TRUE(succeeds(match.server.add(ship, {.owner = player.id})));
  ASSERT_TRUE(match.settle());
  const Ref<Ship> mine = player.all<Ship>().at(0);
  EXPECT_FLOAT_EQ(mine->position.y, 1.23F);
  EXPECT_EQ(mine->cargo.at(0).name, "ore");
  EXPECT_TRUE(other.all<Ship>().at(0)->cargo.empty());

  EXPECT_TRUE(fails(player.client.call(mine, "fire", 4, mine), ErrorCode::out_of_range));
  ASSERT_TRUE(succeeds(player.client.call(mine, "fire", 2, mine)));
  ASSERT_TRUE(match.settle());
  ASSERT_TRUE(succeeds(match.server.call(ship, "flash")));
  ASSERT_TRUE(match.settle());
  EXPECT_EQ(mine->hull, 98);
  EXPECT_EQ(mine->log, (Lines{"was 100", "flash"}));
}

TEST(NetAnnotations, TheServerHoldsAParameterToItsBoundsWhateverTheClientThinks) {
  Match match(0, {}, registry_of<Ship>());
  const tain::Registry lax = registry_of<LaxShip>();
  Player& player = match.join(0, &lax);
  const Ref<Ship> ship = match.heap.create<Ship>();
  ASSERT_TRUE(succeeds(match.server.add(ship, {.owner = player.id})));
  ASSERT_TRUE(match.settle());
  // Were the call made, its null target would stop the program.
  ASSERT_TRUE(succeeds(player.client.call(player.client.objects().at(0), "fire", 4, nullptr)));
  ASSERT_TRUE(match.settle());
  ASSERT_EQ(player.errors.size(), 1U);
  EXPECT_TRUE(player.errors[0].contains("outside its bounds")) << player.errors[0];
  EXPECT_TRUE(match.server.is_connected(player.id));
}

}  // namespace netgame::annotations_test

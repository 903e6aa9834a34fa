// Pointers to assets between a server and a client, each with a cache of its own.
#include <gtest/gtest.h>

#include <tain/net.hpp>

#include "support/textures.hpp"

namespace net_asset_pointer_test {

using namespace textures;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;

class SentAssets : public testing::Test {
 protected:
  static tain::Registry types() {
    tain::Registry all;
    EXPECT_TRUE(succeeds(all.add<Wall>()));
    return all;
  }

  void SetUp() override {
    ASSERT_TRUE(succeeds(server.add(wall, {.owner = id})));
    here.fill(*wall);
    ASSERT_TRUE(succeeds(exchange()));
    copy = tain::cast<Wall>(client.objects().at(0));
  }

  /// Gives the first error of a few ticks.
  tain::Result<void> exchange() {
    tain::Result<void> status;
    const auto note = [&](const tain::Result<void>& result) { status = status ? result : status; };
    for (int i = 0; i < 5; ++i) {
      note(client.tick([&](std::span<const std::byte> packet) { note(server.receive(id, packet)); }));
      note(server.tick([&](tain::net::Connection /*to*/, std::span<const std::byte> packet) {
        note(client.receive(packet));
      }));
    }
    return status;
  }

  Assets here;
  Assets there;
  tain::Registry registry = types();
  tain::Heap heap;
  tain::Heap clients_heap;
  tain::net::Server server = tain::net::Server::create(registry, {.context = here.context}).value();
  tain::net::Client client =
      tain::net::Client::create(clients_heap, registry, {.context = there.context}).value();
  tain::net::Connection id = server.connect();
  tain::Ref<Wall> wall = heap.create<Wall>();
  tain::Ref<Wall> copy;
};

TEST_F(SentAssets, EachEndFindsItsOwnAndOnlyWhenTheNameChanges) {
  EXPECT_EQ(copy->albedo, there.stone);
  EXPECT_EQ(copy->layers.at(1).texture, there.grass);
  there.all.loads = 0;
  wall->layers[1].weight = 7;
  ASSERT_TRUE(succeeds(exchange()));
  EXPECT_EQ(copy->layers[1].weight, 7);
  EXPECT_EQ(there.all.loads + here.all.loads, 0);

  ASSERT_TRUE(succeeds(client.call(copy, "paint", there.grass)));
  wall->layers[0].texture = nullptr;
  ASSERT_TRUE(succeeds(exchange()));
  EXPECT_EQ(wall->albedo, here.grass);
  EXPECT_EQ(copy->albedo, there.grass);
  EXPECT_EQ(copy->layers[0].texture, nullptr);
  EXPECT_EQ(client.digest(), server.digest());
}

TEST_F(SentAssets, OneThatCannotBeSentOrFoundIsNamed) {
  wall->albedo = &here.noise;
  EXPECT_TRUE(fails(exchange(), ErrorCode::unsupported,
                    "Wall.albedo: what this textures::Texture* points to has no name"));
  EXPECT_EQ(copy->albedo, there.stone);
  wall->albedo = &here.target;
  EXPECT_TRUE(fails(exchange(), ErrorCode::not_found, "Wall.albedo: there is no texture render target"));
}

TEST_F(SentAssets, ACallWithOneThatCannotBeFoundIsDroppedAndTheNextRuns) {
  ASSERT_TRUE(client.call(copy, "paint", &there.target) && client.call(copy, "paint", there.grass));
  EXPECT_TRUE(fails(exchange(), ErrorCode::not_found, "Wall.paint: there is no texture render target"));
  EXPECT_EQ(wall->albedo, here.grass);
  EXPECT_TRUE(client.is_settled());
}

TEST_F(SentAssets, AClientWithoutItsContextIsNotMade) {
  EXPECT_TRUE(lacks(tain::net::Client::create(clients_heap, registry), "Wall.albedo"));
}

}  // namespace net_asset_pointer_test

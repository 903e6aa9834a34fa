// as_factory, in replication.
#include <tain/net.hpp>

#include "support/factory_types.hpp"
#include "support/outcome.hpp"

namespace net_factory_test {

using namespace factory_types;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;

struct FactoryReplication : testing::Test {
  FactoryReplication() { EXPECT_TRUE(succeeds(server.add(actor))); }

  tain::net::Client join(const tain::Contexts& context) {
    return tain::net::Client::create(guest.heap, guest.registry, {.context = context}).value();
  }

  /// The client's status afterwards.
  tain::Result<void> exchange(tain::net::Client& client) {
    for (int tick = 0; tick < 8 && client.status(); ++tick) {
      std::ignore = client.tick([&](auto packet) { std::ignore = server.receive(connection, packet); });
      EXPECT_TRUE(
          succeeds(server.tick([&](auto /*to*/, auto packet) { std::ignore = client.receive(packet); })));
    }
    return client.status();
  }

  Engine host;
  Engine guest;
  tain::Root<Actor> actor{host.spawn("Asha")};
  tain::net::Server server = tain::net::Server::create(host.registry).value();
  tain::net::Connection connection = server.connect();
};

TEST_F(FactoryReplication, AClientSpawnsObjectsAndElementsInItsOwnWorld) {
  actor->emitters.push_back(emitter(host.world, 1));
  actor->parts.push_back(host.sprite("hat"));
  tain::net::Client client = join(guest.context);
  ASSERT_TRUE(succeeds(exchange(client)));
  const tain::Ref<Actor> copy = tain::cast<Actor>(client.objects().at(0));
  EXPECT_EQ(&copy->world, &guest.world);
  EXPECT_EQ(copy->parts.at(0)->name, "hat");
  copy->emitters.at(0).handle = 77;

  actor->emitters.push_back(emitter(host.world, 2));
  actor->slot.emplace<Emitter>(emitter(host.world, 3));
  ASSERT_TRUE(succeeds(tain::set_text(*actor, "named[a].depth", "4", host.context)));
  ASSERT_TRUE(succeeds(exchange(client)));
  EXPECT_EQ(copy->emitters.at(0).handle, 77);
  EXPECT_EQ(copy->emitters.at(1).rate, 2);
  EXPECT_EQ(std::get<Emitter>(copy->slot).rate, 3);
  EXPECT_EQ(copy->named.at("a").depth, 4);
  EXPECT_EQ(guest.world.made, 6);
  EXPECT_EQ(guest.world.attached, Lines{});
}

TEST_F(FactoryReplication, AClientWithoutTheContextSaysSo) {
  tain::net::Client client = join({});
  EXPECT_TRUE(
      fails(exchange(client), ErrorCode::not_found, "Actor needs a context of type factory_types::World"));
  EXPECT_EQ(guest.heap.size(), 0U);
}

TEST_F(FactoryReplication, ARefusalNamesTheProperty) {
  actor->emitters.push_back(emitter(host.world, 1));
  guest.world.room = 0;
  tain::net::Client client = join(guest.context);
  EXPECT_TRUE(fails(exchange(client), ErrorCode::limit, "Actor.emitters: "));
  EXPECT_TRUE(fails(client.status(), ErrorCode::limit, "the world is full"));
}

}  // namespace net_factory_test

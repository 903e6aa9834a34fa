// A server and a client go on through a reload. Both have their objects in the one heap that it is given.

#include <tain/net.hpp>

#include "module/host.hpp"

namespace module_replication_test {

using namespace module_host;

class ReloadedMatch : public Host {
 protected:
  void SetUp() override {
    Host::SetUp();
    put(build_of("kites_1"), "kites");
    modules.push_back(tain::Module::load(registry, file("kites")).value());
    server = tain::net::Server::create(registry).value();
    kite = spawn("kites::Kite");
    set(kite, "bows", "[{size=1}, {size=2}]");
    set(kite, "last", "bows[1]");
    ASSERT_TRUE(succeeds(server->add(kite.ref())));
    join();
  }

  void join() {
    client = tain::net::Client::create(heap, registry).value();
    id = server->connect();
    ASSERT_TRUE(succeeds(server->set_owner(kite, id)));
    exchange();
  }

  void exchange() {
    for (int i = 0; i < 5; ++i) {
      std::ignore = client->tick([&](auto packet) { std::ignore = server->receive(id, packet); });
      EXPECT_TRUE(succeeds(server->tick([&](tain::net::Connection to, auto packet) {
        if (to == id) std::ignore = client->receive(packet);
      })));
    }
  }

  void reload(const std::string& build) {
    put(build_of(build), "kites");
    const std::string report = text_of(modules[1].reload(options));
    ASSERT_FALSE(report.starts_with("ERROR") || report.contains("mapped")) << report;
  }

  Ref<tain::Object> copy() { return client->objects().at(0); }

  tain::Root<Entity> kite;
  std::optional<tain::net::Server> server;
  std::optional<tain::net::Client> client;
  tain::net::Connection id = tain::net::Connection::none;
};

TEST_F(ReloadedMatch, GoesOnIfWhatIsReplicatedIsTheSame) {
  ASSERT_TRUE(succeeds(client->call(copy(), "pull", 5)));
  reload("kites_1");
  reload("kites_2");
  set(kite, "bows[0].size", "7");
  exchange();
  EXPECT_TRUE(client->is_connected());
  EXPECT_EQ(get(copy(), "height") + get(copy(), "bows[0].size") + get(copy(), "last"), "107bows[1]");
  EXPECT_EQ(client->digest(), server->digest());
}

TEST_F(ReloadedMatch, EndsItsConnectionsIfNotAndServesTheNewBuild) {
  reload("kites_3");
  set(kite, "wind", "north");
  exchange();
  EXPECT_TRUE(fails(server->status(id), ErrorCode::clash, "a reload of the server has changed"));
  EXPECT_TRUE(fails(client->status(), ErrorCode::clash, "a reload has changed"));
  join();
  EXPECT_EQ(get(copy(), "wind") + get(copy(), "last"), "northbows[1]");

  ASSERT_TRUE(succeeds(modules[1].unload(options)));
  exchange();
  EXPECT_FALSE(server->has(kite));
}

}  // namespace module_replication_test

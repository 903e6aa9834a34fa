// A client has no object for a raw pointer of the server's.
#include <gtest/gtest.h>

#include <tain/net.hpp>

namespace net_links {

using namespace tain::annotations;

struct Follower : tain::Object {
  TAIN_CLASS(Follower, tain::bases<tain::Object>)
  TAIN_MEMBER(leader, replicated, as_link) Follower* leader = nullptr;
};

TEST(NetLinks, AReplicatedLinkIsRefusedByName) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Follower>());
  const auto server = tain::net::Server::create(registry);
  ASSERT_FALSE(server);
  const std::string message = server.error().message();
  EXPECT_NE(message.find("leader"), std::string::npos) << message;
  EXPECT_NE(message.find("a link cannot be replicated"), std::string::npos) << message;
}

}  // namespace net_links

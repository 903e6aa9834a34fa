// check_registry on classes with links.
#include <gtest/gtest.h>

#include <tain/check.hpp>

#include "scene/link_fixtures.hpp"

namespace stage::linked {
namespace {

TEST(LinkCheck, EveryLayerKeepsLinks) {
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Yard, Rig>()));
  const tain::CheckReport report = tain::check_registry(registry, {.rounds = 4});
  EXPECT_TRUE(report.clean()) << report.to_string();
}

struct Joint {
  TAIN_CLASS(Joint)
  TAIN_MEMBER(angle, replicated) int angle = 0;
  TAIN_MEMBER(next, replicated, as_link) Joint* next = nullptr;
};

struct Slipway : tain::Object {
  TAIN_CLASS(Slipway, tain::bases<tain::Object>)
  TAIN_MEMBER(berths, replicated) int berths = 0;
};

struct Crane : tain::Object {
  TAIN_CLASS(Crane, tain::bases<tain::Object>)
  TAIN_MEMBER(spares, editable) std::vector<Joint> spares;
  TAIN_MEMBER(joints, replicated) std::vector<Joint> joints;
  TAIN_MEMBER(held, replicated, as_link) std::vector<Joint*> held;
  TAIN_MEMBER(dock, replicated, as_link) Slipway* dock = nullptr;
};

/// Its hook drops the link, which happens only on a client.
struct Tug : tain::Object {
  TAIN_CLASS(Tug, tain::bases<tain::Object>)
  TAIN_MEMBER(dock, replicated, as_link) Slipway* dock = nullptr;
  TAIN_MEMBER(docked, on_replicated("dock")) void docked() { dock = nullptr; }
};

TEST(LinkCheck, ReplicationKeepsLinksAndALostOneIsFound) {
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Crane, Slipway>()));
  const tain::CheckReport report = tain::check_registry(registry, {.rounds = 4});
  EXPECT_TRUE(report.clean()) << report.to_string();
  EXPECT_NE(report.to_string().find("replication 2"), std::string::npos) << report.to_string();

  ASSERT_TRUE(succeeds(registry.add<Tug>()));
  const std::string text = tain::check_registry(registry, {.rounds = 1}).to_string();
  EXPECT_NE(text.find("Tug.dock: after sending, its link is null"), std::string::npos) << text;
}

}  // namespace
}  // namespace stage::linked

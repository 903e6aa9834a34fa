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

}  // namespace
}  // namespace stage::linked

// check_registry takes classes with an as_factory through every layer.
#include <tain/check.hpp>

#include "support/factory_types.hpp"

namespace check_factory_test {

using namespace factory_types;

TEST(FactoryCheck, CoversTheClassesAndLeavesNoneOfTheirObjects) {
  Engine engine;
  const tain::CheckReport report =
      tain::check_registry(engine.registry, {.rounds = 2, .context = engine.context});
  EXPECT_TRUE(report.notes().empty()) << report.to_string();
  EXPECT_EQ(report.passed_over().size(), 1U) << "text cannot hold an Actor's Ref: " << report.to_string();
  EXPECT_TRUE(report.to_string().contains("json 8, binary 8, clone 8, patch 8, undo 1"))
      << report.to_string();
  EXPECT_NE(engine.world.made, 0);
  EXPECT_EQ(engine.world.attached, Lines{}) << "a hook may change a copy on purpose";
  EXPECT_EQ(engine.world.alive.size(), 0U);
}

TEST(FactoryCheck, AMissingContextIsAFinding) {
  const Engine engine;
  const tain::CheckReport report = tain::check_registry(engine.registry);
  EXPECT_FALSE(report.notes().empty());
  for (const tain::CheckNote& note : report.notes())
    EXPECT_TRUE(note.message.contains("needs a context of type factory_types::World")) << note.message;
}

}  // namespace check_factory_test
